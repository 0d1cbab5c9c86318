package dev.landfall.input;

import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.input.routing.RecordKeys;
import dev.landfall.input.routing.TableRoute;
import dev.landfall.row.Change;
import dev.landfall.row.Row;
import dev.landfall.row.RowShape;
import dev.landfall.row.value.SchemalessValues;
import dev.landfall.spool.Batch;
import dev.landfall.spool.RecordRows;
import dev.landfall.table.KafkaColumn;
import dev.landfall.table.Operation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Writes checked rows as they are spooled: what the change stream says, the columns, and those from Kafka. */
public final class RowWriter {
    private final InputOptions options;
    private final RecordRows rows;
    private final RecordKeys keys;
    private final LongAdder valuesCut = new LongAdder();

    RowWriter(InputOptions options, RecordRows rows, RecordKeys keys) {
        this.options = options;
        this.rows = rows;
        this.keys = keys;
    }

    void plain(SinkRecord record, TableRoute binding, Row row) {
        BinaryWriter out = begin(record, binding, RowShape.Role.PLAIN, row, false);
        row.write(false, null, out);
        writeKafkaColumns(record, out);
    }

    /**
     * @param before the row before an update, if the source gives it
     * @param deletedKey see {@link Change}
     */
    public void change(
            SinkRecord record,
            TableRoute binding,
            ChangeMetadata event,
            Row row,
            @Nullable Row before,
            long deletedKey,
            boolean tombstone) {
        if (event.operation() == Operation.DELETE) {
            requireKey(binding, row);
        }
        if (before != null && options.beforeImage()) {
            write(record, binding, event, Operation.BEFOREIMAGE, before, new BitSet(), false, 0, false);
        }
        Operation operation = event.operation();
        BitSet mask = new BitSet();
        boolean wholeRow = false;
        if (operation == Operation.UPDATE && before != null) {
            markChanged(row, before, mask);
        } else if (operation != Operation.TRUNCATE && !event.snapshot()) {
            wholeRow = operation != Operation.DELETE || !markKey(row, binding.rowKey, mask);
            if (wholeRow) {
                mask.set(0, row.count());
            }
        }
        write(record, binding, event, operation, row, mask, wholeRow && !tombstone, deletedKey, tombstone);
        if (!operation.isPartial()) {
            binding.noteColumns(row);
        }
    }

    /** A key that the settings name may be one that a delete does not carry. */
    private static void requireKey(TableRoute binding, Row row) {
        List<String> key = binding.rowKey;
        boolean lacksKey = binding.keyConfigured
                && !key.isEmpty()
                && (key.stream().anyMatch(name -> row.indexOf(name, 0) < 0)
                        || key.stream().allMatch(row::isNull));
        if (lacksKey || row.count() == 0) {
            throw namesNoRow(binding);
        }
    }

    public static BadValueException namesNoRow(TableRoute binding) {
        return new BadValueException(
                "the delete names no row, since it does not carry the key " + binding.rowKey + " of table "
                        + binding.target
                        + "; set table.primary.key to the fields of the record's key, or let the source send whole deleted rows");
    }

    private static void markChanged(Row after, Row before, BitSet mask) {
        for (int column = 0; column < after.count(); column++) {
            int earlier = before.indexOf(after.field(column).name(), column);
            if (earlier < 0 ? after.value(column) != null : !after.hasSameValue(column, before, earlier)) {
                mask.set(column);
            }
        }
    }

    /** False if the row has no whole key. */
    private static boolean markKey(Row row, List<String> key, BitSet mask) {
        for (String name : key) {
            int column = row.indexOf(name, 0);
            if (column < 0) {
                return false;
            }
            mask.set(column);
        }
        return !key.isEmpty();
    }

    private void write(
            SinkRecord record,
            TableRoute binding,
            ChangeMetadata event,
            Operation operation,
            Row row,
            BitSet mask,
            boolean wholeRow,
            long deletedKey,
            boolean tombstone) {
        BitSet placeholders = null;
        List<String> unavailable = List.of();
        for (int column = 0; column < row.count() && !event.snapshot(); column++) {
            if (options.unavailable().isIn(row, column)) {
                if (placeholders == null) {
                    placeholders = new BitSet();
                    unavailable = new ArrayList<>();
                }
                placeholders.set(column);
                unavailable.add(row.field(column).name());
                mask.clear(column);
            }
        }

        BinaryWriter out = begin(
                record,
                binding,
                event.snapshot() ? RowShape.Role.SNAPSHOT : RowShape.Role.CHANGE,
                row,
                operation.isPartial());
        new Change(
                        operation,
                        event.commitMicros(),
                        event.position(),
                        event.transaction(),
                        mask,
                        wholeRow,
                        unavailable,
                        event.lastSnapshotRow(),
                        deletedKey,
                        tombstone)
                .write(out);
        row.write(!event.snapshot(), options.unavailableAsNull() ? placeholders : null, out);
        writeKafkaColumns(record, out);
    }

    private BinaryWriter begin(SinkRecord record, TableRoute binding, RowShape.Role role, Row row, boolean partial) {
        Batch.Slot slot = binding.slot(role, row, options.partitioning().folders(row, record, partial));
        if (row.valuesCut() > 0) {
            valuesCut.add(row.valuesCut());
        }
        return rows.add(slot);
    }

    long valuesCut() {
        return valuesCut.sum();
    }

    private void writeKafkaColumns(SinkRecord record, BinaryWriter out) {
        for (int i = 0; i < options.kafkaColumns().size(); i++) {
            KafkaColumn column = options.kafkaColumns().get(i);
            try {
                writeKafkaColumn(column, record, out);
            } catch (BadValueException e) {
                throw e.inField(column.field().name());
            }
        }
    }

    private void writeKafkaColumn(KafkaColumn column, SinkRecord record, BinaryWriter out) {
        switch (column) {
            case KEY -> {
                String key = keys.text(record);
                out.writeLong(key == null ? 0 : 1);
                if (key != null) {
                    out.writeString(key);
                }
            }
            case TOPIC -> out.writeString(record.originalTopic());
            case PARTITION -> out.writeLong(record.originalKafkaPartition());
            case OFFSET -> out.writeLong(record.originalKafkaOffset());
            case TIMESTAMP -> {
                out.writeLong(record.timestamp() == null ? 0 : 1);
                if (record.timestamp() != null) {
                    out.writeLong(ChangeMetadata.micros(record.timestamp()));
                }
            }
            case HEADERS -> writeHeaders(record, out);
        }
    }

    /** A list, since Kafka allows one key twice. */
    private static void writeHeaders(SinkRecord record, BinaryWriter out) {
        List<Map<String, @Nullable Object>> headers = new ArrayList<>();
        for (Header header : record.headers()) {
            Map<String, @Nullable Object> entry = new LinkedHashMap<>();
            entry.put("key", header.key());
            entry.put("value", header.value());
            headers.add(entry);
        }
        BinaryWriter json = new BinaryWriter();
        SchemalessValues.writeJson(headers, json, 0);
        out.writeBytes(json.array(), 0, json.size());
    }
}
