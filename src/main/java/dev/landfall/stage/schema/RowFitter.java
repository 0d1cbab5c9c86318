package dev.landfall.stage.schema;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.Change;
import dev.landfall.row.RowEncoding;
import dev.landfall.row.RowShape;
import dev.landfall.row.value.JsonPrinter;
import dev.landfall.spool.SpooledRow;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.TableSchema;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Fits spooled rows to one schema: it puts their values in its order and its types, with nulls for those they lack. */
public final class RowFitter {
    private static final int ABSENT = -1;

    private final List<Field> columns;
    private final Map<String, Integer> indexOfName = new HashMap<>();
    private final BitSet noMask = new BitSet(0);

    /** By column: where its value is in the row at hand, and which of the row's values that is. */
    private final int[] valueAt;

    private final int[] indexInRow;
    private final BinaryWriter out = new BinaryWriter();
    private final BinaryReader fitted = new BinaryReader();

    /** Whether rows of an encoding need no work. Finding out compares every column, so it is done once. */
    private final Map<RowEncoding, Boolean> laidOut = new IdentityHashMap<>(2);

    private final InferredSchema inferred;

    /** The index of the extra column, if it is in use and the schema has it. */
    private final int extraColumn;

    /** The keys of the row at hand that have no column, as a JSON object that lacks its end. */
    private final BinaryWriter extra = new BinaryWriter(0);

    public RowFitter(TableSchema schema, InferredSchema inferred) {
        this.inferred = inferred;
        extraColumn = inferred.hasExtra() ? schema.indexOf(InferredSchema.EXTRA_COLUMN) : ABSENT;
        columns = schema.columns();
        valueAt = new int[columns.size()];
        indexInRow = new int[columns.size()];
        columns.forEach(column -> indexOfName.put(column.name(), indexOfName.size()));
    }

    public FittedRow fit(SpooledRow row) {
        RowEncoding encoding = row.shape().encoding();
        Change change = row.change();
        BitSet rowMask = change == null ? noMask : change.mask();
        BinaryReader in = row.columns();
        if (laidOut.computeIfAbsent(encoding, each -> each.isLaidOutAs(columns))) {
            return new FittedRow(row, in, rowMask, true);
        }
        Arrays.fill(valueAt, ABSENT);
        BitSet mask = new BitSet();
        mask.set(0, columns.size(), change != null && change.wholeRow());
        boolean usesExtra = extraColumn != ABSENT && inferred.covers(row.shape());
        extra.truncate(0);
        encoding.forEachValue(in, (index, name, value) -> {
            // Unless the extra column takes it, a field that has no column has only ever been null.
            Integer column = indexOfName.get(name);
            if (usesExtra && (column == null || column == extraColumn)) {
                addExtra(encoding, index, name, value);
                mask.set(extraColumn, mask.get(extraColumn) || rowMask.get(index));
            } else if (column != null) {
                valueAt[column] = value.position();
                indexInRow[column] = index;
                mask.set(column, rowMask.get(index));
            }
        });
        out.truncate(0);
        writeValues(row.shape(), in);
        out.writeRaw(in.array(), in.position(), in.remaining());
        return new FittedRow(row, fitted.reset(out.array(), 0, out.size()), mask, false);
    }

    private void addExtra(RowEncoding encoding, int index, String name, BinaryReader value) {
        int start = extra.size();
        extra.writeByte(start == 0 ? '{' : ',');
        JsonPrinter.print(name, extra);
        extra.writeByte(':');
        if (!encoding.printJson(index, value, extra)) {
            extra.truncate(start);
        }
    }

    /** Only a value outside the key of a key-only delete may fail to fit. It lands as null. */
    private void writeValues(RowShape shape, BinaryReader in) {
        int end = in.position();
        for (int column = 0; column < valueAt.length; column++) {
            if (column == extraColumn && extra.size() > 0) {
                extra.writeByte('}');
                out.writeLong(1);
                out.writeBytes(extra.array(), 0, extra.size());
                continue;
            }
            if (valueAt[column] == ABSENT) {
                out.writeLong(0);
                continue;
            }
            in.seek(valueAt[column]);
            ColumnType type = columns.get(column).type();
            if (!shape.encoding().convert(indexInRow[column], in, type, out) && !shape.isKeyOnly()) {
                throw new IllegalStateException(
                        "A column of " + type.kind() + " was given a value that it cannot hold");
            }
        }
        in.seek(end);
    }
}
