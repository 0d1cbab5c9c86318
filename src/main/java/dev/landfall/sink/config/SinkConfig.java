package dev.landfall.sink.config;

import dev.landfall.destination.landing.HeaderColumn;
import dev.landfall.destination.landing.LandingOptions;
import dev.landfall.destination.landing.Layout;
import dev.landfall.format.Compression;
import dev.landfall.format.CsvOptions;
import dev.landfall.format.FileFormat;
import dev.landfall.format.Formats;
import dev.landfall.input.InputOptions;
import dev.landfall.input.debezium.Unavailable;
import dev.landfall.input.mapping.TypeOptions;
import dev.landfall.input.routing.Partitioning;
import dev.landfall.input.routing.TableSettings;
import dev.landfall.spool.SpoolSpace;
import dev.landfall.store.ObjectStore;
import dev.landfall.store.Stores;
import dev.landfall.store.s3.S3Settings;
import dev.landfall.table.KafkaColumn;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** A connector's settings, checked, as the options of each part. */
public final class SinkConfig extends AbstractConfig {
    private static final ConfigDef DEFINITION = SinkDefinition.create();

    enum Format {
        PARQUET,
        CSV,
        JSON
    }

    enum UnavailableValue {
        KEEP,
        NULL
    }

    /** Looked up once, and only by a task, since it may ask DNS. */
    private static final class Host {
        static final String NAME = lookUp();

        private static String lookUp() {
            try {
                return InetAddress.getLocalHost().getHostName();
            } catch (UnknownHostException e) {
                return Objects.requireNonNullElse(System.getenv("HOSTNAME"), "localhost");
            }
        }
    }

    private final Map<String, String> given;

    /** @throws ConfigException for the first setting at fault */
    public SinkConfig(Map<String, String> given) {
        super(DEFINITION, given, false);
        this.given = given;
        Validation.conflicts(given, values()).forEach((key, problem) -> {
            throw new ConfigException(key + ": " + problem);
        });
    }

    public String connector() {
        return given.getOrDefault(Keys.CONNECTOR_NAME, "landfall");
    }

    public String taskId() {
        return given.getOrDefault(Keys.TASK_ID, "0");
    }

    Path bufferDir() {
        return Path.of(Objects.requireNonNullElse(optional(Keys.BUFFER_DIR), System.getProperty("java.io.tmpdir")));
    }

    /** The buffer folder, or the nearest folder above it that exists. */
    @Nullable
    Path nearestToBufferDir() {
        Path existing = bufferDir();
        while (existing != null && !Files.exists(existing)) {
            existing = existing.getParent();
        }
        return existing;
    }

    public ObjectStore openStore() {
        return Stores.open(getString(Keys.TARGET_URL), S3Settings.from(this));
    }

    public SpoolSpace newSpoolSpace() {
        return new SpoolSpace(size(Keys.BUFFER_MEMORY), size(Keys.BUFFER_DISK), bufferDir());
    }

    private TableSettings tables() {
        return new TableSettings(
                optional(Keys.TABLE_SCHEMA),
                optional(Keys.TABLE_NAME),
                TableSettings.parseRenames(getList(Keys.TABLE_RENAMES)),
                TableSettings.parsePrimaryKeys(getList(Keys.TABLE_PRIMARY_KEY)),
                TableSettings.parseTextColumns(getList(Keys.TABLE_TEXT_COLUMNS)));
    }

    public InputOptions input() {
        return new InputOptions(
                choice(InputOptions.Input.class, Keys.INPUT),
                getBoolean(Keys.PARSE_JSON),
                tables(),
                new TypeOptions(
                        choice(TypeOptions.Nanos.class, Keys.TYPES_NANOS),
                        choice(TypeOptions.Time.class, Keys.TYPES_TIME),
                        choice(TypeOptions.Unions.class, Keys.TYPES_UNIONS),
                        choice(Format.class, Keys.FORMAT) == Format.PARQUET),
                partitioning(),
                getBoolean(Keys.BEFORE_IMAGE),
                Unavailable.of(getString(Keys.UNAVAILABLE_PLACEHOLDER)),
                choice(UnavailableValue.class, Keys.UNAVAILABLE_VALUE) == UnavailableValue.NULL,
                headerColumns(),
                kafkaColumns());
    }

    private Partitioning partitioning() {
        return Partitioning.parse(
                getList(Keys.PARTITION_BY),
                Parsers.zone(getString(Keys.PARTITION_TIME_ZONE)),
                getBoolean(Keys.PARTITION_KEEP_COLUMNS));
    }

    public LandingOptions landing() {
        LandingOptions.Dfm dfm = new LandingOptions.Dfm(
                getBoolean(Keys.DFM_ENABLED),
                getBoolean(Keys.DFM_EXTENSIONS),
                Parsers.customProperties(getString(Keys.DFM_CUSTOM)),
                optional(Keys.DFM_ENDPOINT),
                optional(Keys.DFM_ENDPOINT_TYPE),
                getString(Keys.DFM_ENDPOINT_USER),
                Host.NAME);
        return new LandingOptions(
                connector(),
                choice(Layout.class, Keys.LAYOUT),
                fileFormat(),
                size(Keys.FILE_MAX_BYTES),
                Objects.requireNonNullElse(getLong(Keys.FILE_MAX_RECORDS), Long.MAX_VALUE),
                headerColumns(),
                kafkaColumns().stream().map(KafkaColumn::field).toList(),
                partitioning().columnsOnlyInFolders(),
                getBoolean(Keys.TOPIC_CHECK),
                dfm);
    }

    private FileFormat fileFormat() {
        Format format = choice(Format.class, Keys.FORMAT);
        Compression usual = format == Format.PARQUET ? Compression.SNAPPY : Compression.NONE;
        Compression compression =
                optional(Keys.COMPRESSION) == null ? usual : choice(Compression.class, Keys.COMPRESSION);
        return switch (format) {
            case PARQUET -> Formats.parquet(compression);
            case JSON -> Formats.json(compression);
            case CSV ->
                Formats.csv(
                        new CsvSettings(given::get)
                                .options(choice(CsvOptions.Header.class, Keys.CSV_HEADER), getBoolean(Keys.CSV_GUARD)),
                        compression);
        };
    }

    private List<HeaderColumn> headerColumns() {
        return Parsers.subset(HeaderColumn.class, "header__", getList(Keys.HEADER_COLUMNS));
    }

    List<KafkaColumn> kafkaColumns() {
        Set<KafkaColumn> columns =
                new TreeSet<>(Parsers.subset(KafkaColumn.class, "kafka__", getList(Keys.KAFKA_COLUMNS)));
        if (tables().isInPrimaryKey(KafkaColumn.TOPIC_NAME)) {
            columns.add(KafkaColumn.TOPIC);
        }
        return List.copyOf(columns);
    }

    private <E extends Enum<E>> E choice(Class<E> type, String key) {
        return Parsers.choice(type, getString(key));
    }

    long size(String key) {
        return Parsers.size(getString(key));
    }

    private @Nullable String optional(String key) {
        return getString(key);
    }
}
