package dev.landfall.stage.keyed;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.RowShape;
import dev.landfall.row.value.EncodedValues;
import dev.landfall.spool.SpooledRow;
import dev.landfall.stage.schema.FittedRow;
import dev.landfall.stage.schema.RowFitter;
import dev.landfall.table.Field;
import dev.landfall.table.TableSchema;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/**
 * Fits the rows of one of a current table's files.
 *
 * <p>A deleted key has the values of {@link TableKey#columns}. Any other row has its schema's columns, each with a null flag
 * unless it is of the key; then those from Kafka; then its {@link RowStamp}. Its mask has the columns that it still lacks.
 */
public final class KeyedFitter {
    private final LastEvents events;
    private final KeyedContent content;
    private final List<Field> columns;
    private final BitSet ofKey = new BitSet();
    private final RowFitter fitter;
    private final KeyReader keys;
    private final BinaryWriter out = new BinaryWriter();
    private final BinaryReader result = new BinaryReader();

    public KeyedFitter(LastEvents events, KeyedContent content, TableSchema schema, RowFitter fitter) {
        this.events = events;
        this.content = content;
        this.columns = schema.columns();
        this.fitter = fitter;
        this.keys = new KeyReader(events.key());
        schema.key().stream()
                .mapToInt(schema::indexOf)
                .filter(index -> index >= 0)
                .forEach(ofKey::set);
    }

    /** The result is valid until the next call. */
    public FittedRow fit(SpooledRow row) {
        BitSet lacking = new BitSet(0);
        if (content == KeyedContent.DELETED_KEYS) {
            return new FittedRow(row, Objects.requireNonNull(keys.read(row)), lacking, false);
        }
        UnchangedValues unchanged =
                Objects.requireNonNull(row.change()).unavailable().isEmpty() ? null : events.unchangedValues(row);
        FittedRow fitted = fitter.fit(row);
        BinaryReader in = fitted.columns();
        boolean allFlagged = !fitted.ownSchema() || row.shape().role() == RowShape.Role.CHANGE;
        out.truncate(0);
        for (int column = 0; column < columns.size(); column++) {
            Field field = columns.get(column);
            boolean present = !(allFlagged || field.type().nullable()) || in.readLong() != 0;
            int from = in.position();
            if (present) {
                EncodedValues.skipPresent(field.type(), in);
            }
            byte[] found = unchanged == null ? null : unchanged.found().get(field.name());
            if (found != null) {
                out.writeRaw(found);
                continue;
            }
            if (!ofKey.get(column)) {
                out.writeLong(present ? 1 : 0);
            }
            out.writeRaw(in.array(), from, in.position() - from);
            if (unchanged != null && unchanged.inOldRow().contains(field.name())) {
                lacking.set(column);
            }
        }
        out.writeRaw(in.array(), in.position(), in.remaining());
        events.stampOf(row).write(out);
        return new FittedRow(row, result.reset(out.array(), 0, out.size()), lacking, fitted.ownSchema());
    }
}
