package dev.landfall.table;

/**
 * How to read a spooled row, and which file it belongs in.
 *
 * @param structure for a {@link Form#LOOSE} row only its key, and for a {@link Form#KEY_ONLY} row the key's columns
 * @param keyUnknown the record had no key, which does not show that its table has none
 */
public record Shape(Origin origin, Role role, Form form, Structure structure, boolean keyUnknown) {

    public enum Role {
        PLAIN,
        /** The full load of a change stream. The row starts with a {@link Change}. */
        SNAPSHOT,
        /** The row starts with a {@link Change}, and all its columns are encoded as nullable. */
        CHANGE
    }

    public enum Form {
        TYPED,
        /** A delete that borrows the structure of the rows around it. */
        KEY_ONLY,
        /** Named values, as {@link LooseRows} writes them, whose columns are inferred. */
        LOOSE
    }
}
