package dev.landfall.row;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.value.Conversions;
import dev.landfall.row.value.EncodedValues;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.TableSchema;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row as the Avro binary of its schema's columns.
 *
 * @param allNullable whether every column has a null flag, as in a change, where a delete may lack any value
 * @param infersColumns whether the schema is only this record's own and not its table's, as with a document store
 */
public record TypedEncoding(TableSchema schema, boolean allNullable, boolean infersColumns) implements RowEncoding {
    @Override
    public boolean isLaidOutAs(List<Field> columns) {
        return !infersColumns && schema.columns().equals(columns);
    }

    @Override
    public boolean accepts(Row row) {
        return row instanceof TypedRow && schema.columns().equals(row.fields());
    }

    @Override
    public void write(Row row, @Nullable BitSet nulled, BinaryWriter out) {
        if (!allNullable) {
            out.writeRaw(row.bytes.array(), 0, row.bytes.size());
            return;
        }
        for (int column = 0; column < row.count(); column++) {
            if (row.isEmpty(column) || (nulled != null && nulled.get(column))) {
                out.writeLong(0);
                continue;
            }
            if (!row.field(column).type().nullable()) {
                out.writeLong(1);
            }
            row.copyColumn(column, out);
        }
    }

    @Override
    public void forEachValue(BinaryReader row, ValueVisitor visitor) {
        for (int index = 0; index < schema.columns().size(); index++) {
            int start = row.position();
            visitor.visit(index, schema.columns().get(index).name(), row);
            row.seek(start);
            skip(index, row);
        }
    }

    /** Passes over a column's value, and what precedes it. */
    public void skip(int index, BinaryReader value) {
        ColumnType type = readType(index, value);
        if (type != null) {
            EncodedValues.skipPresent(type, value);
        }
    }

    @Override
    public @Nullable ColumnType readType(int index, BinaryReader value) {
        ColumnType type = schema.columns().get(index).type();
        return (allNullable || type.nullable()) && value.readLong() == 0 ? null : type;
    }

    @Override
    public boolean convert(int index, BinaryReader value, ColumnType column, BinaryWriter out) {
        return convert(index, value, column, false, out);
    }

    boolean convert(int index, BinaryReader value, ColumnType column, boolean bytesAreText, BinaryWriter out) {
        ColumnType type = readType(index, value);
        int start = out.size();
        out.writeLong(1);
        if (type != null && Conversions.convert(type, value, column, bytesAreText, out)) {
            return true;
        }
        out.truncate(start);
        out.writeLong(0);
        return type == null;
    }
}
