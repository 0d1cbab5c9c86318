package dev.landfall.input;

import dev.landfall.avro.BadValueException;
import dev.landfall.table.Kind;
import dev.landfall.table.Operation;
import java.util.List;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Reads Debezium's change envelopes. */
final class EnvelopeInput {
    private static final RecordKeys.Layout DOCUMENT_KEY = new RecordKeys.Layout(null, List.of("id"), false);

    private final InputOptions options;
    private final Bindings bindings;
    private final RecordKeys keys;
    private final RowWriter writer;
    private final RowImage row = new RowImage();
    private final RowImage before = new RowImage();

    EnvelopeInput(InputOptions options, Bindings bindings, RecordKeys keys, RowWriter writer) {
        this.options = options;
        this.bindings = bindings;
        this.keys = keys;
        this.writer = writer;
    }

    static boolean isEnvelope(Document value) {
        Document source = value.has("op") && (value.has("before") || value.has("after")) ? value.child("source") : null;
        return source != null
                && (source.has("connector") || source.has("table") || source.has("collection") || source.has("ts_ms"));
    }

    /** Whether this is one of Debezium's heartbeat, transaction, message or schema-change records. */
    static boolean isControl(SinkRecord record, Document value, RecordKeys keys) {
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
                false);
    }

    void read(SinkRecord record, Document envelope) {
        Document source = envelope.child("source");
        if (source == null || !envelope.has("op")) {
            throw new BadValueException("the value is no Debezium envelope: it needs op, source, and before or after."
                    + " Set input=debezium_flat if it was unwrapped, or input=auto");
        }
        SourceTable table = sourceTable(record, envelope, source);
        Event event = Event.of(
                        record,
                        envelope.firstText("op"),
                        source.firstText("snapshot"),
                        source.scalar("ts_ms"),
                        position(source),
                        source.firstText("txId"))
                .refined(source.scalar("ts_us"));
        if (table.connector().equals("mongodb") || envelope.scalar("after") instanceof String) {
            readDocument(record, envelope, table, event);
        } else if (event.operation() == Operation.TRUNCATE) {
            RecordType type = envelope.type();
            RecordType rowType =
                    type == null ? null : type.declaredChild(type.indexOf("after") < 0 ? "before" : "after");
            Binding binding = bindings.find(Binding.Style.ENVELOPE, table, rowType, RecordKeys.Layout.NONE);
            binding.readNothing(row);
            writer.change(record, binding, event, row, null, 0, false);
        } else {
            readRow(record, envelope, table, event);
        }
    }

    private static String position(Document source) {
        String file = source.firstText("file");
        return file.isEmpty()
                ? source.firstText("lsn", "change_lsn", "commit_lsn", "scn")
                : file + ":" + source.firstText("pos");
    }

    private void readRow(SinkRecord record, Document envelope, SourceTable table, Event event) {
        String side = event.operation() == Operation.DELETE ? "before" : "after";
        Document values = envelope.child(side);
        if (values == null) {
            readKeyOnlyDelete(record, table, event, side);
            return;
        }
        RecordKeys.Layout key = record.key() == null ? RecordKeys.Layout.KEYLESS : keys.layout(record);
        Binding binding = bindings.find(Binding.Style.ENVELOPE, table, values.type(), key);
        try {
            binding.readRow(values, row);
        } catch (BadValueException e) {
            throw e.inField(side);
        }
        Document earlier = event.operation() == Operation.UPDATE ? envelope.child("before") : null;
        boolean hasBefore = earlier != null && readBefore(binding, earlier, values);
        writer.change(record, binding, event, row, hasBefore ? before : null, 0, false);
    }

    /** A before-image that is not to land only refines the mask, so it is no reason to refuse the update. */
    private boolean readBefore(Binding binding, Document earlier, Document after) {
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

    private void readKeyOnlyDelete(SinkRecord record, SourceTable table, Event event, String side) {
        Document key = event.operation() == Operation.DELETE ? keys.document(record) : null;
        Binding binding = bindings.find(Binding.Style.KEY_ONLY, table, null, RecordKeys.layout(key));
        if (key == null) {
            throw new BadValueException("the change has no '" + side + "', so it names no row; check the source"
                    + " table's replica identity or supplemental logging");
        }
        binding.readKey(key, row);
        writer.change(record, binding, event, row, null, 0, false);
    }

    /** MongoDB's documents are JSON text, and only the key says which one a delete is about. */
    private void readDocument(SinkRecord record, Document envelope, SourceTable table, Event event) {
        Binding binding = bindings.find(Binding.Style.ENVELOPE, table, null, DOCUMENT_KEY);
        Document key = keys.document(record);
        String id = key == null ? null : key.has("id") ? key.text("id") : keys.text(key);
        Document update = envelope.child("updateDescription");
        String earlier = envelope.text("before");
        boolean delete = event.operation() == Operation.DELETE;
        String document = delete ? earlier : envelope.text("after");
        if (document == null && event.operation() == Operation.UPDATE) {
            document = Unavailable.TEXT;
        }
        fillDocument(row, id, document, update == null ? null : keys.text(update));
        boolean hasBefore = event.operation() == Operation.UPDATE && earlier != null;
        if (hasBefore) {
            fillDocument(before, id, earlier, null);
        }
        writer.change(record, binding, event, row, hasBefore ? before : null, 0, false);
    }

    private static void fillDocument(
            RowImage image, @Nullable String id, @Nullable String document, @Nullable String update) {
        image.clear(false, List.of());
        image.addText("id", Kind.STRING, id);
        image.addText("document", Kind.STRING, document);
        image.addText("update_description", Kind.JSON, update);
    }
}
