package dev.landfall.input.debezium;

import dev.landfall.base.BadValueException;
import dev.landfall.input.ChangeMetadata;
import dev.landfall.input.InputOptions;
import dev.landfall.input.RowWriter;
import dev.landfall.input.document.Document;
import dev.landfall.input.document.RecordType;
import dev.landfall.input.document.SchemalessDocument;
import dev.landfall.input.routing.RecordKeys;
import dev.landfall.input.routing.SourceTable;
import dev.landfall.input.routing.TableRoute;
import dev.landfall.input.routing.TableRoutes;
import dev.landfall.row.Row;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.Operation;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Reads Debezium's change envelopes. */
public final class EnvelopeDialect {
    private static final RecordKeys.Layout DOCUMENT_KEY = new RecordKeys.Layout(null, List.of("id"), false);

    private static final Document NO_SOURCE = SchemalessDocument.of(Map.of());

    private final InputOptions options;
    private final TableRoutes bindings;
    private final RecordKeys keys;
    private final RowWriter writer;
    private final KeyOnlyDeletes keyOnly;
    private final Row row = new Row();
    private final Row before = new Row();
    private final Row keyRow = new Row();

    public EnvelopeDialect(InputOptions options, TableRoutes bindings, RecordKeys keys, RowWriter writer) {
        this.options = options;
        this.bindings = bindings;
        this.keys = keys;
        this.writer = writer;
        this.keyOnly = new KeyOnlyDeletes(bindings, writer);
    }

    public static boolean isEnvelope(Document value) {
        Document source = value.has("op") && (value.has("before") || value.has("after")) ? value.child("source") : null;
        return source != null
                && (source.has("connector") || source.has("table") || source.has("collection") || source.has("ts_ms"));
    }

    /** Whether this is one of Debezium's heartbeat, transaction, message or schema-change records. */
    public static boolean isControl(SinkRecord record, Document value, RecordKeys keys) {
        if (value.has("source")) {
            boolean message = value.has("message") && "m".equals(value.scalar("op"));
            return message || (value.has("ddl") && (value.has("tableChanges") || value.has("databaseName")));
        }
        if (value.has("event_count")) {
            return value.has("status") && value.has("id") && value.has("data_collections");
        }
        if (!value.has("ts_ms") || value.names().size() != 1) {
            return false;
        }
        RecordType type = value.type();
        return (type != null && type.name.equals("io.debezium.connector.common.Heartbeat"))
                || record.originalTopic().startsWith("__debezium-heartbeat")
                || List.of("serverName").equals(keys.layout(record).names());
    }

    /** The same for a topic that is known to carry envelopes, where other producers' looser forms need no more proof. */
    public static boolean carriesNoRow(Document value) {
        if (value.has("op")) {
            return "m".equals(value.scalar("op"));
        }
        return value.has("ddl") || value.names().equals(List.of("ts_ms"));
    }

    private static SourceTable sourceTable(SinkRecord record, Document envelope, Document source) {
        String db = source.firstText("db");
        String schema = source.firstText("schema", "keyspace");
        String table = source.firstText("table", "collection");
        RecordType type = envelope.type();
        return new SourceTable(
                record.topic(),
                source.firstText("connector"),
                source.firstText("name"),
                db,
                schema.isEmpty() ? db : schema,
                table.isEmpty() ? record.topic() : table,
                type == null ? "" : type.simpleName,
                false,
                "");
    }

    public void read(SinkRecord record, Document envelope) {
        Document named = envelope.child("source");
        if (!envelope.has("op") || (named == null && !envelope.has("before") && !envelope.has("after"))) {
            throw new BadValueException("the value is no Debezium envelope: it needs op, and before or after."
                    + " Set input=debezium_flat if it was unwrapped, or input=auto");
        }
        Document source = named == null ? NO_SOURCE : named;
        SourceTable table = sourceTable(record, envelope, source);
        ChangeMetadata event = ChangeMetadata.of(
                        record,
                        envelope.firstText("op"),
                        source.firstText("snapshot"),
                        named == null
                                ? envelope.scalar("ts_ms")
                                : ChangeMetadata.commitMillis(source, "ts_ms", "commit_ts_ms"),
                        position(source),
                        source.firstText("txId", "gtid"))
                .refined(source.scalar("ts_us"));
        if (holdsDocument(envelope, source, table)) {
            readDocument(record, envelope, table, event);
        } else if (event.operation() == Operation.TRUNCATE) {
            RecordType type = envelope.type();
            RecordType rowType =
                    type == null ? null : type.declaredChild(type.indexOf("after") < 0 ? "before" : "after");
            TableRoute binding = bindings.find(TableRoute.Style.ENVELOPE, table, rowType, RecordKeys.Layout.NONE);
            binding.readNothing(row);
            binding.addRoute(row);
            writer.change(record, binding, event, row, null, 0, false);
        } else {
            readRow(record, envelope, table, event);
        }
    }

    /** Text in place of a row is a document only where the source or the schema says that all rows are. */
    private static boolean holdsDocument(Document envelope, Document source, SourceTable table) {
        if (table.connector().equals("mongodb")) {
            return true;
        }
        RecordType type = envelope.type();
        return envelope.scalar("after") instanceof String
                && (type == null ? source.has("collection") : type.declaredChild("after") == null);
    }

    private static String position(Document source) {
        String file = source.firstText("file");
        return file.isEmpty()
                ? source.firstText("lsn", "change_lsn", "commit_lsn", "scn")
                : file + ":" + source.firstText("pos");
    }

    private void readRow(SinkRecord record, Document envelope, SourceTable named, ChangeMetadata event) {
        RecordKeys.Layout key = record.key() == null ? RecordKeys.Layout.KEYLESS : keys.layout(record);
        SourceTable table = SourceTable.routeField(key.names()) != null ? named.routedBy(keys.document(record)) : named;
        boolean delete = event.operation() == Operation.DELETE;
        String side = delete ? "before" : "after";
        Document values = envelope.child(side);
        TableRoute binding =
                bindings.find(TableRoute.Style.ENVELOPE, table, values == null ? null : values.type(), key);
        try {
            if (values == null) {
                row.clear(true, List.of());
            } else if (delete) {
                binding.readDeletedRow(values, row);
            } else {
                binding.readRow(values, row);
            }
        } catch (BadValueException e) {
            throw e.inField(side);
        }
        if (delete && KeyOnlyDeletes.namesNoRow(binding, row) && deleteByKey(record, binding, table, event)) {
            return;
        }
        if (values == null || row.count() == 0) {
            throw noRow(envelope, side);
        }
        Document earlier = event.operation() == Operation.UPDATE ? envelope.child("before") : null;
        if (earlier == null
                && event.operation() == Operation.UPDATE
                && options.beforeImage()
                && !envelope.isNull("before")) {
            throw noRow(envelope, "before");
        }
        boolean hasBefore = earlier != null && readBefore(binding, earlier, values);
        binding.addRoute(row);
        if (hasBefore) {
            binding.addRoute(before);
        }
        if (binding.needsKeyField(row)) {
            binding.readKey(Objects.requireNonNull(keys.document(record)), keyRow);
            addKeyFields(binding, row);
            if (hasBefore) {
                addKeyFields(binding, before);
            }
        }
        writer.change(record, binding, event, row, hasBefore ? before : null, 0, false);
    }

    private void addKeyFields(TableRoute binding, Row into) {
        for (int column = 0; column < keyRow.count(); column++) {
            String name = keyRow.field(column).name();
            if (binding.rowKey.contains(name) && into.indexOf(name, 0) < 0) {
                into.addFrom(keyRow, column);
            }
        }
    }

    private static BadValueException noRow(Document envelope, String side) {
        return envelope.isNull(side)
                ? new BadValueException("the change has no '" + side + "', so it names no row; check the source"
                        + " table's replica identity or supplemental logging")
                : new BadValueException("it is no record of columns; fix the producer").inField(side);
    }

    /** False if the record's key does not name the row either. */
    private boolean deleteByKey(SinkRecord record, TableRoute binding, SourceTable table, ChangeMetadata event) {
        Document key = keys.document(record);
        if (key == null || !keyOnly.isWhole(binding, key)) {
            return false;
        }
        keyOnly.write(record, table, key, RecordKeys.layout(key).read(RecordKeys.Reading.BYTES_AS_TEXT), row, event);
        return true;
    }

    /** A before-image that is not to land only refines the mask, so it is no reason to refuse the update. */
    private boolean readBefore(TableRoute binding, Document earlier, Document after) {
        try {
            binding.readRow(earlier, before);
            if (earlier.type() != after.type() && !before.fields().equals(row.fields())) {
                throw new BadValueException("it has other columns than after; set changes.before.image=false");
            }
            return true;
        } catch (BadValueException e) {
            if (options.beforeImage()) {
                throw e.inField("before");
            }
            return false;
        }
    }

    /** MongoDB's documents are JSON text, and only the key says which one a delete is about. */
    private void readDocument(SinkRecord record, Document envelope, SourceTable named, ChangeMetadata event) {
        Document key = keys.document(record);
        SourceTable table = named.routedBy(key);
        String routeField = key == null ? null : SourceTable.routeField(key.names());
        TableRoute binding = bindings.find(
                TableRoute.Style.DOCUMENT_ENVELOPE,
                table,
                null,
                routeField == null ? DOCUMENT_KEY : new RecordKeys.Layout(null, List.of("id", routeField), false));
        String id = key == null ? null : key.has("id") ? key.text("id") : keys.text(key);
        boolean delete = event.operation() == Operation.DELETE;
        if (delete && id == null) {
            throw RowWriter.namesNoRow(binding);
        }
        Document update = envelope.child("updateDescription");
        String earlier = documentText(envelope, "before");
        String document = delete ? earlier : documentText(envelope, "after");
        if (document == null && event.operation() == Operation.UPDATE && envelope.isNull("after")) {
            document = options.unavailable().text();
        } else if (document == null && !event.operation().isPartial()) {
            throw noRow(envelope, "after");
        }
        fillDocument(row, id, document, update == null ? null : keys.text(update));
        binding.addRoute(row);
        boolean hasBefore = event.operation() == Operation.UPDATE && earlier != null;
        if (hasBefore) {
            fillDocument(before, id, earlier, null);
            binding.addRoute(before);
        }
        writer.change(record, binding, event, row, hasBefore ? before : null, 0, false);
    }

    /** A transform may have parsed the text. */
    private @Nullable String documentText(Document envelope, String side) {
        Document parsed = envelope.child(side);
        return parsed != null ? keys.text(parsed) : envelope.scalar(side) instanceof String text ? text : null;
    }

    private static void fillDocument(
            Row image, @Nullable String id, @Nullable String document, @Nullable String update) {
        image.clear(false, List.of());
        image.addText("id", ColumnKind.STRING, id);
        image.addText("document", ColumnKind.STRING, document);
        image.addText("update_description", ColumnKind.JSON, update);
    }
}
