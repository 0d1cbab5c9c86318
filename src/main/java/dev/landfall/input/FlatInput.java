package dev.landfall.input;

import dev.landfall.avro.BadValueException;
import dev.landfall.table.Operation;
import dev.landfall.table.PathNames;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.kafka.connect.sink.SinkRecord;

/** Reads changes that are rows with no envelope: Debezium's unwrapped ones, and any compacted topic. */
final class FlatInput {
    private static final String ROUTED_TABLE = "__dbz__physicalTableIdentifier";

    private final Bindings bindings;
    private final RecordKeys keys;
    private final RowWriter writer;
    private final RowImage row = new RowImage();
    private final RowImage keyRow = new RowImage();

    FlatInput(Bindings bindings, RecordKeys keys, RowWriter writer) {
        this.bindings = bindings;
        this.keys = keys;
        this.writer = writer;
    }

    static boolean isFlat(Document value) {
        return value.has("__op") || value.has("__deleted");
    }

    static SourceTable sourceTable(SinkRecord record, Document value) {
        String table = value.firstText("__table", "__source_table", "__collection");
        RecordType type = value.type();

        return SourceTable.ofFlat(
                record.topic(),
                value.firstText("__db", "__source_db"),
                table.isEmpty() ? "" : value.firstText("__schema", "__source_schema"),
                table.isEmpty() ? record.topic() : table,
                type == null ? "" : type.simpleName);
    }

    void read(SinkRecord record, Document value, SourceTable table) {
        Document key = keys.document(record);
        Binding binding = bindings.find(Binding.Style.FLAT, table, value.type(), RecordKeys.layout(key));
        String op = value.firstText("__op");
        Event event = Event.of(
                record,
                value.firstText("__deleted").equalsIgnoreCase("true") ? "d" : op.isEmpty() ? "u" : op,
                value.firstText("__snapshot", "__source_snapshot"),
                value.scalar("__source_ts_ms"),
                value.firstText("__lsn", "__source_lsn", "__scn", "__source_scn"),
                value.firstText("__txId", "__source_txId"));
        binding.readRow(value, row);
        long deletedKey = 0;
        if (key != null) {
            readKey(binding, key);
            // A compacted topic may have the key's fields in the key alone, and a tombstone has nothing else.
            for (int column = 0; column < keyRow.count(); column++) {
                int inRow = row.indexOf(keyRow.field(column).name(), 0);
                if (inRow < 0) {
                    row.addFrom(keyRow, column);
                } else if (!binding.keyConfigured && row.isLoose() == keyRow.isLoose()) {
                    requireAgreement(inRow, column);
                }
            }
            deletedKey = event.operation() == Operation.DELETE ? keyDigest(binding) : 0;
        }
        writer.change(record, binding, event, row, null, deletedKey, false);
    }

    /**
     * Lands a null value as the delete of its key. False if it has no key either.
     *
     * @param lastTable that of the topic's last row
     */
    boolean readTombstone(SinkRecord record, SourceTable lastTable) {
        Document key = keys.document(record);
        if (key == null) {
            return false;
        }
        String routed = lastTable.table().equals(lastTable.topic()) ? "" : key.firstText(ROUTED_TABLE);
        SourceTable table = routed.isEmpty() ? lastTable : routedTable(routed.split("\\.", -1), lastTable);
        Binding binding = bindings.find(Binding.Style.KEY_ONLY, table, null, RecordKeys.layout(key));
        readKey(binding, key);
        writer.change(record, binding, Event.of(record, "d", "", null, "", ""), keyRow, null, keyDigest(binding), true);
        return true;
    }

    /** @param parts the server, the schema (for MySQL, the database) and the table */
    private static SourceTable routedTable(String[] parts, SourceTable like) {
        String namespace = parts[Math.max(0, parts.length - 2)];
        return SourceTable.ofFlat(
                like.topic(),
                like.db(),
                like.schema().isEmpty() ? "" : namespace,
                parts[parts.length - 1],
                like.record());
    }

    /** A delete would be matched by the key, and every other change by the value. */
    private void requireAgreement(int column, int keyColumn) {
        if (!row.hasSameValue(column, keyRow, keyColumn) && !Objects.equals(row.text(column), keyRow.text(keyColumn))) {
            throw new BadValueException("the record's key and its value differ here, so a delete would miss the row;"
                            + " fix the producer, or name the key's column with table.primary.key")
                    .inField(row.field(column).name());
        }
    }

    private void readKey(Binding binding, Document key) {
        try {
            binding.readKey(key, keyRow);
        } catch (BadValueException e) {
            throw e.inField("(key)");
        }
    }

    /** Never 0. */
    private long keyDigest(Binding binding) {
        byte[] key = (binding.sourceName() + keyRow.json()).getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.wrap(PathNames.sha256(key)).getLong() | 1;
    }
}
