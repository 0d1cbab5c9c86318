package dev.landfall.sink.config;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;

import dev.landfall.destination.landing.HeaderColumn;
import dev.landfall.destination.landing.LandingLayout;
import dev.landfall.format.Compression;
import dev.landfall.format.CsvOptions;
import dev.landfall.input.InputOptions;
import dev.landfall.input.debezium.UnavailablePlaceholder;
import dev.landfall.input.mapping.TypeOptions;
import dev.landfall.input.routing.Partitioning;
import dev.landfall.input.routing.TableSettings;
import dev.landfall.store.Stores;
import dev.landfall.store.s3.S3Settings;
import dev.landfall.table.KafkaColumn;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Type;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The sink's settings: their types, defaults, checks and documentation. */
public final class SinkDefinition {
    private final ConfigDef definition = new ConfigDef();
    private String group = "";
    private int order;

    private SinkDefinition() {}

    public static ConfigDef create() {
        SinkDefinition settings = new SinkDefinition();
        settings.files();
        settings.tables();
        settings.types();
        settings.changes();
        settings.dfm();
        settings.csv();
        settings.delivery();
        return S3Settings.define(settings.definition);
    }

    private void files() {
        group = "Files";
        // The value stays out of this message: a URL may hold a password.
        ConfigDef.Validator url = (key, value) -> {
            try {
                Stores.checkUrl(value == null ? "" : value.toString());
            } catch (IllegalArgumentException e) {
                throw new ConfigException(key + ": " + e.getMessage());
            }
        };
        add(
                SettingNames.TARGET_URL,
                Type.STRING,
                ConfigDef.NO_DEFAULT_VALUE,
                url,
                HIGH,
                "Where files land: `s3://bucket/prefix`, `file:///dir` or an absolute path. With several workers a"
                        + " folder must be shared storage.");
        choice(SettingNames.FORMAT, SinkConfig.Format.class, "parquet", HIGH, "The format of the data files.");
        choice(
                SettingNames.COMPRESSION,
                Compression.class,
                null,
                MEDIUM,
                "Unless set, `snappy` for Parquet and `none` for text. `snappy` is for Parquet only.");
        choice(
                SettingNames.LAYOUT,
                LandingLayout.class,
                "landing",
                MEDIUM,
                "`landing` is for batch loaders; `partitioned` is for engines that query in place.");
        list(
                SettingNames.PARTITION_BY,
                "",
                entries -> Partitioning.parse(entries, ZoneOffset.UTC, true),
                "For `layout=partitioned`: columns (nested with dots), and `year`, `month`, `day` or `hour` of one or"
                        + " of `@timestamp`, as in `region,dt=day(created_at)`. A number needs its unit:"
                        + " `day(at:seconds)`.");
        text(
                SettingNames.PARTITION_TIME_ZONE,
                "UTC",
                SettingParsers::zone,
                "The time zone in which partitions of instants begin.");
        flag(
                SettingNames.PARTITION_KEEP_COLUMNS,
                true,
                "Whether a column that gives a folder its name and value is in the file too. Set `false` for"
                        + " BigQuery, Athena and pyarrow, which refuse a column that is in both.");
        text(
                SettingNames.FILE_MAX_BYTES,
                "128MiB",
                size -> SettingParsers.sizeWithin(size, "1KiB", "3GiB"),
                "The stored size at which a file is cut, from 1KiB to 3GiB. A steady stream's files come within 25% of"
                        + " it. Sizes take `134217728` or `128MiB`.");
        number(SettingNames.FILE_MAX_RECORDS, null, 1, "The most rows in a file. No limit unless set.");
        number(
                SettingNames.FILE_MAX_AGE,
                60_000L,
                1,
                "How long a table gathers rows, by the clock, from the first one. It holds on an idle topic too. A batch goes on"
                        + " gathering while it waits for its turn to land.");
    }

    private void tables() {
        group = "Records and tables";
        choice(
                SettingNames.INPUT,
                InputOptions.Input.class,
                "auto",
                MEDIUM,
                "What the records are. `auto` decides by their shape. Set `debezium_flat` for unwrapped changes and"
                        + " for compacted topics whose null values are deletes.");
        flag(
                SettingNames.PARSE_JSON,
                false,
                "Parse a text or bytes value as JSON, keeping every digit, and infer its columns.");
        String placeholders = " It may hold `${topic}`, `${server}`, `${db}`, `${schema}`, `${table}` and `${record}`"
                + " (the value's record name).";
        text(
                SettingNames.TABLE_SCHEMA,
                null,
                TableSettings::checkTemplate,
                "The target schema; unless set, the source's." + placeholders);
        text(
                SettingNames.TABLE_NAME,
                null,
                SinkDefinition::checkTableName,
                "The target table; unless set, the source's, or the topic." + placeholders);
        list(
                SettingNames.TABLE_RENAMES,
                "",
                TableSettings::parseRenames,
                "Target names for single tables: `sales.orders=lake.orders_v2,...`.");
        list(
                SettingNames.TABLE_TEXT_COLUMNS,
                "",
                TableSettings::parseTextColumns,
                "Columns to land as exact text, for values that their type cannot hold: `sales.orders.at,...`.");
        list(
                SettingNames.TABLE_PRIMARY_KEY,
                "",
                TableSettings::parsePrimaryKeys,
                "The key's columns, for all tables (`id`) or for each (`sales.orders=id+line,...`). Unless set, the"
                        + " fields of the record's key. It may name `kafka__topic`, which then lands.");
        list(
                SettingNames.KAFKA_COLUMNS,
                "",
                names -> SettingParsers.subset(KafkaColumn.class, "kafka__", names),
                "Any of `key,topic,partition,offset,timestamp,headers`, landed as `kafka__<name>` after the table's"
                        + " own columns. For `headers`, set Connect's `header.converter` too.");
    }

    private void types() {
        group = "Types";
        choice(
                SettingNames.TYPES_NANOS,
                TypeOptions.Nanos.class,
                "keep",
                MEDIUM,
                "What times and timestamps with nanoseconds land as. Spark refuses Parquet that has them. `micros`"
                        + " drops the last three digits, and `text` keeps them in a STRING.");
        choice(
                SettingNames.TYPES_TIME,
                TypeOptions.Time.class,
                "time",
                MEDIUM,
                "What times of day land as. Spark refuses Parquet that has a TIME. `text` also holds `838:59:59`.");
        choice(
                SettingNames.TYPES_UNIONS,
                TypeOptions.Unions.class,
                "positional",
                MEDIUM,
                "`named` names each member of a union after its branch, in every format.");
    }

    private void changes() {
        group = "Change streams";
        flag(SettingNames.BEFORE_IMAGE, false, "Land a `B` row before each update that has a before-image.");
        list(
                SettingNames.HEADER_COLUMNS,
                String.join(",", SettingParsers.choices(HeaderColumn.class)),
                names -> SettingParsers.subset(HeaderColumn.class, "header__", names),
                "The `header__` columns that a change file begins with. Their order is fixed.");
        choice(
                SettingNames.UNAVAILABLE_VALUE,
                SinkConfig.UnavailableValue.class,
                "keep",
                LOW,
                "What lands for Debezium's placeholder of an unchanged large value. Qlik's loaders read null as"
                        + " unchanged.");
        text(
                SettingNames.UNAVAILABLE_PLACEHOLDER,
                UnavailablePlaceholder.DEFAULT,
                UnavailablePlaceholder::of,
                "That placeholder, as in Debezium's `unavailable.value.placeholder`: text, or `hex:` and its bytes.");
    }

    private void dfm() {
        group = "Metadata files";
        flag(SettingNames.DFM_ENABLED, true, "Write a `.dfm` for each data file.");
        flag(SettingNames.DFM_EXTENSIONS, true, "Add `landfallInfo`: size, SHA-256, offsets and the previous file.");
        text(
                SettingNames.DFM_CUSTOM,
                "",
                SettingParsers::customProperties,
                "Pairs for `customInfo`: `Color=Blue;Size=Large`. `\\;` is a semicolon within a pair.");
        text(
                SettingNames.DFM_ENDPOINT,
                null,
                null,
                "`sourceEndpoint`; unless set, Debezium's server name, or the topic.");
        text(
                SettingNames.DFM_ENDPOINT_TYPE,
                null,
                null,
                "`sourceEndpointType`; unless set, the database, such as `PostgreSQL`, or `Kafka`.");
        text(SettingNames.DFM_ENDPOINT_USER, "", null, "`sourceEndpointUser`.");
    }

    private void csv() {
        group = "CSV";
        String forms = " Literal text, `\\n`, `\\r\\n`, `\\t` or hex (`0x01`).";
        text(SettingNames.CSV_FIELD_DELIMITER, ",", null, "What separates fields." + forms);
        text(SettingNames.CSV_RECORD_DELIMITER, "\\n", null, "What ends a row." + forms);
        text(SettingNames.CSV_NULL, "", null, "What a null is written as, with no quotes." + forms);
        text(SettingNames.CSV_QUOTE, "\"", null, "The character around all text.");
        text(
                SettingNames.CSV_ESCAPE,
                null,
                null,
                "The character before a quote, and before itself, within text. Unless set, the quote.");
        choice(
                SettingNames.CSV_HEADER,
                CsvOptions.Header.class,
                "names",
                LOW,
                "The first row. `names_and_types` writes `price:NUMERIC(12,2)`.");
        flag(SettingNames.CSV_GUARD, false, "Put `'` before text that a spreadsheet would run. This changes data.");
    }

    private void delivery() {
        group = "Delivery and buffers";
        flag(
                SettingNames.TOPIC_CHECK,
                true,
                "Fail when an offset that has landed comes again with another record's timestamp, as after a topic"
                        + " is re-created. If off, such records are dropped as repeats.");
        number(
                SettingNames.SWEEP_AGE,
                3_600_000L,
                1000,
                "The age at which what a crashed task staged is cleared. Keep it above the time one batch takes to"
                        + " upload, or that batch is uploaded again.");
        number(SettingNames.OUTAGE_TIMEOUT, 3_600_000L, 0, "How long to retry a failing target before the task fails.");
        text(
                SettingNames.BUFFER_MEMORY,
                "64MiB",
                size -> SettingParsers.sizeWithin(size, "1KiB", "1TiB"),
                "The heap in which each task holds waiting rows. The rest go to `buffer.dir`.");
        text(
                SettingNames.BUFFER_DISK,
                "4GiB",
                SettingParsers::size,
                "The disk space for each task's waiting rows. The disk also counts as full with under 1 GiB free."
                        + " When memory and disk are full, the task lands its largest batches and pauses.");
        text(
                SettingNames.BUFFER_DIR,
                null,
                SinkDefinition::checkAbsolute,
                "A local folder for waiting rows, which only the worker's user can read. Unless set, the JVM's"
                        + " temporary folder.");
    }

    private static void checkTableName(String template) {
        if (template.isEmpty()) {
            throw new IllegalArgumentException("give a name, or remove the setting");
        }
        TableSettings.checkTemplate(template);
    }

    private static void checkAbsolute(String folder) {
        if (!Path.of(folder).isAbsolute()) {
            throw new IllegalArgumentException("use an absolute path");
        }
    }

    private <E extends Enum<E>> void choice(
            String key, Class<E> type, @Nullable String otherwise, Importance importance, String doc) {
        String choices = " One of `" + String.join("`, `", SettingParsers.choices(type)) + "`.";
        add(
                key,
                Type.STRING,
                otherwise,
                check(otherwise, value -> SettingParsers.choice(type, value.toString())),
                importance,
                doc + choices);
    }

    private void text(String key, @Nullable String otherwise, @Nullable Consumer<String> parser, String doc) {
        Consumer<Object> parse = value -> {
            if (parser != null) {
                parser.accept(value.toString());
            }
        };
        add(key, Type.STRING, otherwise, check(otherwise, parse), MEDIUM, doc);
    }

    private void list(String key, String otherwise, Consumer<List<String>> parser, String doc) {
        Consumer<Object> parse = value ->
                parser.accept(((List<?>) value).stream().map(String::valueOf).toList());
        add(key, Type.LIST, otherwise, check(otherwise, parse), MEDIUM, doc);
    }

    private void flag(String key, boolean otherwise, String doc) {
        add(key, Type.BOOLEAN, otherwise, check(otherwise, value -> {}), LOW, doc);
    }

    private void number(String key, @Nullable Long otherwise, long least, String doc) {
        Consumer<Object> atLeast = value -> {
            if ((Long) value < least) {
                throw new IllegalArgumentException("use a whole number of at least " + least);
            }
        };
        add(key, Type.LONG, otherwise, check(otherwise, atLeast), MEDIUM, doc);
    }

    private static ConfigDef.Validator check(@Nullable Object otherwise, Consumer<Object> parser) {
        return (key, value) -> {
            if (value == null && otherwise != null) {
                throw new ConfigException(key + " needs a valid value; remove it to get the default, " + otherwise);
            }
            try {
                if (value != null) {
                    parser.accept(value);
                }
            } catch (IllegalArgumentException e) {
                throw new ConfigException(key, value, e.getMessage());
            }
        };
    }

    private void add(
            String key,
            Type type,
            @Nullable Object otherwise,
            ConfigDef.Validator check,
            Importance importance,
            String doc) {
        definition.define(key, type, otherwise, check, importance, doc, group, order++, ConfigDef.Width.MEDIUM, key);
    }
}
