package dev.landfall.input.debezium;

import dev.landfall.input.ChangeMetadata;
import dev.landfall.input.RowWriter;
import dev.landfall.input.document.Document;
import dev.landfall.input.routing.RecordKeys;
import dev.landfall.input.routing.SourceTable;
import dev.landfall.input.routing.StateNeededException;
import dev.landfall.input.routing.TableRoute;
import dev.landfall.input.routing.TableRoutes;
import dev.landfall.row.Row;
import dev.landfall.table.PathNames;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Lands deletes whose row is named by the record's key alone. */
final class KeyOnlyDeletes {
    private final TableRoutes bindings;
    private final RowWriter writer;
    private final Row keyRow = new Row();
    private final Row row = new Row();

    KeyOnlyDeletes(TableRoutes bindings, RowWriter writer) {
        this.bindings = bindings;
        this.writer = writer;
    }

    /**
     * Whether a delete's own row does not name the deleted one: it has nothing but fields that flattening added, or a
     * null in the key.
     */
    static boolean namesNoRow(TableRoute binding, Row deleted) {
        boolean hasValue = false;
        for (int column = 0; column < deleted.count(); column++) {
            String name = deleted.field(column).name();
            boolean isNull = deleted.value(column) == null;
            if (isNull && binding.rowKey.contains(name)) {
                return true;
            }
            hasValue |= !isNull && (!name.startsWith("__") || binding.rowKey.contains(name));
        }
        return !hasValue;
    }

    /** Whether the key has a value for each column that names a row. */
    boolean isWhole(TableRoute binding, Document key) {
        binding.readKey(key, keyRow);
        return !binding.rowKey.isEmpty() && binding.rowKey.stream().allMatch(name -> keyRow.indexOf(name, 0) >= 0);
    }

    /**
     * @param others what the record's value had, which lands where the table has a column that holds it; null for a
     *     tombstone
     * @throws StateNeededException if only the table's ledger can tell whether the key fits
     */
    void write(
            SinkRecord record,
            SourceTable table,
            Document key,
            RecordKeys.Layout layout,
            @Nullable Row others,
            ChangeMetadata event) {
        TableRoute binding = bindings.find(TableRoute.Style.KEY_ONLY, table, null, layout);
        if (!isWhole(binding, key)) {
            throw RowWriter.namesNoRow(binding);
        }
        if (!binding.keyConfigured) {
            binding.known.requireWholeKey(binding.rowKey);
        }
        row.clear(false, List.of());
        for (int column = 0; column < keyRow.count(); column++) {
            row.addTyped(keyRow, column);
            String name = row.field(column).name();
            // The route is always text, and files from before it was a column lack it.
            if (binding.rowKey.contains(name) && !SourceTable.isRouteField(name)) {
                binding.known.requireFit(row, column, binding.keyBytesAreText());
            }
        }
        for (int column = 0; others != null && column < others.count(); column++) {
            if (others.value(column) != null
                    && keyRow.indexOf(others.field(column).name(), 0) < 0) {
                row.addTyped(others, column);
            }
        }
        writer.change(record, binding, event, row, null, digest(binding, keyRow), others == null);
    }

    /** See {@link Change#deletedKey}. Never 0. */
    static long digest(TableRoute binding, Row key) {
        byte[] text = (binding.sourceName() + key.json()).getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.wrap(PathNames.sha256(text)).getLong() | 1;
    }
}
