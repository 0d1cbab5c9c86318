package dev.landfall.row;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.table.ColumnType;
import dev.landfall.table.TableSchema;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A delete that has its key and no row, such as a tombstone. Its few columns say nothing of the table's, so it lands in
 * the schema of the rows around it.
 *
 * @param bytesAreText whether a value of bytes is the UTF-8 of its column's value, as in a key that was never decoded
 */
public record KeyOnlyEncoding(TypedEncoding fields, boolean bytesAreText) implements RowEncoding {
    @Override
    public TableSchema schema() {
        return fields.schema();
    }

    @Override
    public boolean infersColumns() {
        return false;
    }

    @Override
    public boolean accepts(Row row) {
        return fields.accepts(row);
    }

    @Override
    public void write(Row row, @Nullable BitSet nulled, BinaryWriter out) {
        fields.write(row, nulled, out);
    }

    @Override
    public void forEachValue(BinaryReader row, ValueVisitor visitor) {
        fields.forEachValue(row, visitor);
    }

    @Override
    public @Nullable ColumnType readType(int index, BinaryReader value) {
        return fields.readType(index, value);
    }

    @Override
    public boolean convert(int index, BinaryReader value, ColumnType column, BinaryWriter out) {
        return fields.convert(index, value, column, bytesAreText, out);
    }
}
