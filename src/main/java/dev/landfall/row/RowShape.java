package dev.landfall.row;

import dev.landfall.table.ColumnType;
import dev.landfall.table.Origin;
import dev.landfall.table.TableSchema;

/**
 * How to read a spooled row, and which file it belongs in.
 *
 * @param structure for a {@link Form#LOOSE} row only its key, and for a {@link Form#KEY_ONLY} row the columns it has
 * @param keyUnknown the record had no key, which does not show that its table has none
 * @param bytesAreText whether the bytes of a {@link Form#KEY_ONLY} row are the UTF-8 of its columns' values
 */
public record RowShape(
        Origin origin, Role role, Form form, TableSchema structure, boolean keyUnknown, boolean bytesAreText) {
    public enum Role {
        PLAIN,
        /** The full load of a change stream. The row starts with a {@link Change}. */
        SNAPSHOT,
        /** The row starts with a {@link Change}, and all its columns are encoded as nullable. */
        CHANGE
    }

    public enum Form {
        TYPED,
        /** Typed, but its schema is the record's own and not its table's, so the table's columns are inferred. */
        DOCUMENT,
        /** A delete that has its key and no row, and borrows the structure of the rows around it. */
        KEY_ONLY,
        /** Named values, as {@link SchemalessEncoding} writes them, whose columns are inferred. */
        LOOSE
    }

    /** The type in which a row that is not loose encodes one of its columns. */
    public ColumnType encodedType(int column) {
        ColumnType type = structure.columns().get(column).type();
        return role == Role.CHANGE ? type.orNull() : type;
    }
}
