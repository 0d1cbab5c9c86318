package dev.landfall.input.debezium;

import dev.landfall.base.BadValueException;
import dev.landfall.base.Warnings;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.input.ChangeMetadata;
import dev.landfall.input.RowWriter;
import dev.landfall.input.document.Document;
import dev.landfall.input.document.RecordType;
import dev.landfall.input.routing.RecordKeys;
import dev.landfall.input.routing.SourceTable;
import dev.landfall.input.routing.TableRoute;
import dev.landfall.input.routing.TableRoutes;
import dev.landfall.input.state.TombstoneRouter;
import dev.landfall.row.Row;
import dev.landfall.row.value.Conversions;
import dev.landfall.row.value.ValueText;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.Operation;
import org.apache.kafka.connect.sink.SinkRecord;

/** Reads changes that are rows with no envelope: Debezium's unwrapped ones, and any compacted topic. */
public final class FlatDialect {
    private final TableRoutes bindings;
    private final RecordKeys keys;
    private final RowWriter writer;
    private final TombstoneRouter topics;
    private final Warnings warnings;
    private final KeyOnlyDeletes keyOnly;
    private final Row row = new Row();
    private final Row keyRow = new Row();

    public FlatDialect(
            TableRoutes bindings, RecordKeys keys, RowWriter writer, TombstoneRouter topics, Warnings warnings) {
        this.bindings = bindings;
        this.keys = keys;
        this.writer = writer;
        this.topics = topics;
        this.warnings = warnings;
        this.keyOnly = new KeyOnlyDeletes(bindings, writer);
    }

    public static boolean isFlat(Document value) {
        return value.has("__op") || value.has("__deleted");
    }

    private static SourceTable sourceTable(SinkRecord record, Document value) {
        String table = value.firstText("__table", "__source_table", "__collection");
        RecordType type = value.type();
        return SourceTable.ofFlat(
                record.topic(),
                value.firstText("__db", "__source_db"),
                table.isEmpty() ? "" : value.firstText("__schema", "__source_schema"),
                table.isEmpty() ? record.topic() : table,
                type == null ? "" : type.simpleName);
    }

    private static ChangeMetadata event(SinkRecord record, Document value) {
        String op = value.firstText("__op");
        return ChangeMetadata.of(
                record,
                value.firstText("__deleted").equalsIgnoreCase("true") ? "d" : op.isEmpty() ? "u" : op,
                value.firstText("__snapshot", "__source_snapshot"),
                ChangeMetadata.commitMillis(value, "__source_ts_ms", "__commit_ts_ms", "__source_commit_ts_ms"),
                value.firstText("__lsn", "__source_lsn", "__scn", "__source_scn"),
                value.firstText("__txId", "__source_txId", "__gtid", "__source_gtid"));
    }

    public void read(SinkRecord record, KafkaPartition source, Document value) {
        Document key = keys.document(record);
        SourceTable table = sourceTable(record, value).routedBy(key);
        RecordKeys.Layout layout = RecordKeys.layout(key);
        TableRoute binding = bindings.find(TableRoute.Style.FLAT, table, value.type(), layout);
        topics.sawFlat(source, record.originalKafkaOffset(), table);
        ChangeMetadata event = event(record, value);
        boolean delete = event.operation() == Operation.DELETE;
        if (key != null && MongoIds.isDocumentKey(binding, key, value, delete)) {
            layout = layout.read(RecordKeys.Reading.DOCUMENT_ID);
            binding = bindings.find(TableRoute.Style.FLAT, table, value.type(), layout);
        }
        if (delete) {
            binding.readDeletedRow(value, row);
        } else {
            binding.readRow(value, row);
        }
        if (key != null && delete && KeyOnlyDeletes.namesNoRow(binding, row) && keyOnly.isWhole(binding, key)) {
            keyOnly.write(record, table, key, forKeyOnly(record, binding, layout), row, event);
        } else {
            if (key != null) {
                addKey(record, binding, key);
            }
            long deletedKey = key != null && delete ? KeyOnlyDeletes.digest(binding, keyRow) : 0;
            writer.change(record, binding, event, row, null, deletedKey, false);
        }
        if (key != null && delete) {
            topics.sawDelete(record.topic(), source, record.originalKafkaOffset(), RecordKeys.digest(key));
        }
        if (event.snapshot() && !value.has("__snapshot") && !value.has("__source_snapshot")) {
            warnOfSnapshot(binding);
        }
    }

    private void warnOfSnapshot(TableRoute binding) {
        warnings.once(
                "__snapshot",
                () -> "Table " + binding.target + " has snapshot rows with no __snapshot field, so those of an"
                        + " incremental snapshot would land as a full load, under older changes. Add source.snapshot to"
                        + " add.fields in Debezium's flattening transform.");
    }

    /** A compacted topic may have the key's fields in the key alone. */
    private void addKey(SinkRecord record, TableRoute binding, Document key) {
        binding.readKey(key, keyRow);
        for (int column = 0; column < keyRow.count(); column++) {
            int inRow = row.indexOf(keyRow.field(column).name(), 0);
            boolean bytes = keyRow.field(column).type().kind() == ColumnKind.BYTES;
            if (bytes) {
                topics.sawKeyOfBytes(record.topic(), inRow >= 0);
            }
            if (inRow < 0) {
                row.addFrom(keyRow, column);
            } else if (!agrees(inRow, column)) {
                disagree(binding, keyRow.field(column).name());
            }
        }
    }

    private boolean agrees(int column, int keyColumn) {
        if (row.isLoose() == keyRow.isLoose() && row.hasSameValue(column, keyRow, keyColumn)) {
            return true;
        }
        String text = row.text(column);
        BinaryReader key = keyRow.value(keyColumn);
        if (key == null || text == null) {
            return key == null && text == null;
        }
        ColumnType type = row.field(column).type();
        BinaryWriter converted = new BinaryWriter(32);
        return (Conversions.convert(keyRow.field(keyColumn).type(), key, type, true, converted)
                        && text.equals(ValueText.string(
                                type, new BinaryReader().reset(converted.array(), 0, converted.size()))))
                || text.equals(keyRow.text(keyColumn));
    }

    /** A delete would be matched by the key, and every other change by the value. */
    private void disagree(TableRoute binding, String column) {
        if (!binding.keyConfigured && row.isLoose() == keyRow.isLoose()) {
            throw new BadValueException("the record's key and its value differ here, so a delete would miss the row;"
                            + " fix the producer, or name the key's column with table.primary.key")
                    .inField(column);
        }
        if (binding.rowKey.contains(column)) {
            warnings.once(
                    "A row of table " + binding.target + " has another value in its column " + column + " than in its"
                            + " record's key, so a tombstone with that key would miss it. Check key.converter and table.primary.key.");
        }
    }

    /** Lands a null value as the delete of its key. False if it is left out. */
    public boolean readTombstone(SinkRecord record, KafkaPartition source) {
        Document key = keys.document(record);
        SourceTable found =
                key == null ? null : topics.tableOfTombstone(record.topic(), source, record.originalKafkaOffset(), key);
        if (key == null || found == null) {
            return false;
        }
        SourceTable table = found.routedBy(key);
        RecordKeys.Layout layout = RecordKeys.layout(key);
        TableRoute binding = bindings.find(TableRoute.Style.KEY_ONLY, table, null, layout);
        if (MongoIds.isDocumentKey(binding, key, null, true)) {
            layout = layout.read(RecordKeys.Reading.DOCUMENT_ID);
        }
        keyOnly.write(
                record,
                table,
                key,
                forKeyOnly(record, binding, layout),
                null,
                ChangeMetadata.of(record, "d", "", null, "", ""));
        return true;
    }

    /** Until a row shows otherwise, a key that the settings tie to a column is taken to be the text of that column. */
    private RecordKeys.Layout forKeyOnly(SinkRecord record, TableRoute binding, RecordKeys.Layout layout) {
        boolean text = layout.reading() == RecordKeys.Reading.AS_THEY_ARE
                && layout.hasBytes()
                && topics.keyBytesAreText(record.topic(), binding.keyConfigured);
        return text ? layout.read(RecordKeys.Reading.BYTES_AS_TEXT) : layout;
    }
}
