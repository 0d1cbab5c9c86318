package dev.landfall.row;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.value.JsonPrinter;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.TableSchema;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a row's own columns are laid out in the spool. Each of the three encodings writes and reads its own bytes. */
public sealed interface RowEncoding permits TypedEncoding, KeyOnlyEncoding, SchemalessEncoding {
    @FunctionalInterface
    interface ValueVisitor {
        /** @param value a reader at the value, to pass to {@link #readType} or {@link #convert} or to leave alone */
        void visit(int index, String name, BinaryReader value);
    }

    /** The columns that every row of this encoding has, and the key. */
    TableSchema schema();

    /** Whether the columns of the rows' file are inferred from their values. */
    boolean infersColumns();

    /** Whether a row's bytes are already those of a file with these columns. */
    default boolean isLaidOutAs(List<Field> columns) {
        return false;
    }

    /** Whether {@link #write} can take this row. */
    boolean accepts(Row row);

    /** @param nulled the columns to write as null, if any; only for a row of a change */
    void write(Row row, @Nullable BitSet nulled, BinaryWriter out);

    /** Visits each value of a row, and leaves the reader after the last. */
    void forEachValue(BinaryReader row, ValueVisitor visitor);

    /** Reads what precedes a value, and gives the narrowest type that holds the value. Null if the value is null. */
    @Nullable
    ColumnType readType(int index, BinaryReader value);

    /**
     * Writes a value, with a null flag, as one of the given column.
     *
     * @return false if the column cannot hold the value exactly; a null was then written
     */
    boolean convert(int index, BinaryReader value, ColumnType column, BinaryWriter out);

    /** Prints a value as JSON, or prints nothing and gives false if it is null. */
    default boolean printJson(int index, BinaryReader value, BinaryWriter out) {
        ColumnType type = readType(index, value);
        if (type != null) {
            JsonPrinter.of(type.required()).print(value, out);
        }
        return type != null;
    }
}
