package dev.landfall.destination.landing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.commit.PendingBatch;
import dev.landfall.commit.StateJson;
import dev.landfall.spool.Batch;
import dev.landfall.stage.WrittenFile;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.Operation;
import dev.landfall.table.Origin;
import dev.landfall.table.TableName;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes a batch's .dfm files: a template and a draft when it is staged, and the rest once its names are known. */
final class DfmWriter {
    private static final int EXTENSIONS_VERSION = 1;

    /** The names of databases, by Debezium's connector. */
    private static final Map<String, String> DATABASES = Map.of(
            "oracle",
            "Oracle",
            "mysql",
            "MySQL",
            "mariadb",
            "MariaDB",
            "postgresql",
            "PostgreSQL",
            "sqlserver",
            "SQL Server",
            "mongodb",
            "MongoDB");

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final DefaultIndenter INDENT = new DefaultIndenter("  ", "\n");
    private static final ObjectWriter PRETTY = StateJson.MAPPER.writer(new DefaultPrettyPrinter(
                    Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER))
            .withObjectIndenter(INDENT)
            .withArrayIndenter(INDENT));

    private final Batch batch;
    private final String token;
    private final LandingOptions options;

    DfmWriter(Batch batch, String token, LandingOptions options) {
        this.batch = batch;
        this.token = token;
        this.options = options;
    }

    /** What the files of one structure share. Empty objects keep the place of what the draft brings. */
    ObjectNode template(WrittenFile file) {
        LandingOptions.Dfm settings = options.dfm();
        Origin origin = file.group.origin();
        ObjectNode dfm = StateJson.MAPPER.createObjectNode().put("dfmVersion", "1.1");
        dfm.putObject("taskInfo")
                .put("name", options.connector())
                .put("sourceEndpoint", Objects.requireNonNullElse(settings.endpoint(), origin.endpoint()))
                .put(
                        "sourceEndpointType",
                        Objects.requireNonNullElse(
                                settings.endpointType(),
                                DATABASES.getOrDefault(origin.endpointType(), origin.endpointType())))
                .put("sourceEndpointUser", settings.endpointUser())
                .put("replicationServer", settings.server())
                .put("operation", "dataProduced");
        dfm.putObject("fileInfo");
        dfm.putPOJO("formatInfo", options.format().dfmFormatInfo());
        if (!settings.customInfo().isEmpty()) {
            settings.customInfo().forEach(dfm.putObject("customInfo")::put);
        }
        ArrayNode columns = dfm.putObject("dataInfo")
                .put("sourceSchema", origin.table().schema())
                .put("sourceTable", origin.table().table())
                .put("targetSchema", batch.table().schema())
                .put("targetTable", batch.table().table() + (file.group.changes() ? TableName.CHANGES_SUFFIX : ""))
                .putNull("tableVersion")
                .putArray("columns");
        List<String> wholeKey = file.group.structure().key();
        // Part of a key identifies nothing, and a folder may hold the rest.
        List<String> key = file.columns.stream().map(Field::name).toList().containsAll(wholeKey) ? wholeKey : List.of();
        for (Field column : file.declaredColumns()) {

            ColumnType type = column.type();
            int ordinal = columns.size() + 1;
            columns.addObject()
                    .put("ordinal", ordinal)
                    .put("name", column.name())
                    .put("type", type.kind().dfmName())
                    .put("length", type.dfmLength())
                    .put("width", type.dfmWidth())
                    .put("precision", type.dfmPrecision())
                    .put("scale", type.scale())
                    .put("primaryKeyPos", key.indexOf(column.name()) + 1);
        }
        return dfm;
    }

    /** What is one file's own. Nulls keep the place of what the ledger gives out. */
    ObjectNode draft(WrittenFile file, String location, long errorCount) {
        ObjectNode draft = StateJson.MAPPER.createObjectNode();
        draft.putObject("fileInfo")
                .putNull("name")
                .putNull("extension")
                .put("location", location)
                .put("startWriteTimestamp", time(file.startMillis))
                .put("endWriteTimestamp", time(file.endMillis))
                .put("firstTransactionTimestamp", time(file.firstRowMillis))
                .put("lastTransactionTimestamp", time(file.lastRowMillis))
                .put("content", file.group.changes() ? "changes" : "data")
                .put("recordCount", file.rows)
                .put("errorCount", errorCount);
        if (options.dfm().extensions()) {
            writeExtensions(file, draft.putObject("landfallInfo"));
        }
        return draft;
    }

    private void writeExtensions(WrittenFile file, ObjectNode info) {
        ArrayNode sources = info.put("formatVersion", EXTENSIONS_VERSION)
                .put("bytes", file.stored.bytes())
                .put("sha256", file.stored.sha256())
                .put("batch", token)
                .putNull("previous")
                .putArray("sources");
        for (WrittenFile.Range range : file.ranges.values()) {
            KafkaPartition source = batch.sources().get(range.source);
            sources.addObject()
                    .put("connector", options.connector())
                    .put("topic", source.topic())
                    .put("partition", source.partition())
                    .put("generation", source.generation())
                    .put("firstOffset", range.firstOffset)
                    .put("lastOffset", range.lastOffset)
                    .put("recordCount", range.rows);
        }
        if (file.group.changes()) {
            ObjectNode counts = info.putObject("operations");
            for (Operation operation : Operation.values()) {
                counts.put(operation.name(), file.operations.getOrDefault(operation, 0L));
            }
        }
        info.put("lastSnapshotRow", file.lastSnapshotRow);
        file.unavailableColumns.forEach(info.putArray("unavailableColumns")::add);
    }

    /** Changes its JSON arguments. */
    static byte[] complete(ObjectNode template, ObjectNode draft, String suffix, PendingBatch.File given) {
        ObjectNode dfm = template.setAll(draft);
        int dot = suffix.lastIndexOf('.');
        dfm.withObjectProperty("fileInfo")
                .put("name", given.name() + suffix.substring(0, dot))
                .put("extension", suffix.substring(dot + 1));
        dfm.withObjectProperty("dataInfo").put("tableVersion", given.tableVersion());
        if (dfm.get("landfallInfo") instanceof ObjectNode info) {
            info.put("previous", given.previous());
        }
        try {
            return PRETTY.writeValueAsBytes(dfm);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static @Nullable String time(long millis) {
        return millis == Batch.NO_TIME ? null : TIME.format(Instant.ofEpochMilli(millis));
    }
}
