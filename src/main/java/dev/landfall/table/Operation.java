package dev.landfall.table;

/** What a change does to a row. {@link #BEFOREIMAGE} is the row as it was before the update that follows it. */
public enum Operation {
    INSERT,
    UPDATE,
    DELETE,
    BEFOREIMAGE,
    TRUNCATE;

    /** Whether its row may lack columns, or hold fillers such as 0 and 1970-01-01 in those outside the key. */
    public boolean isPartial() {
        return this == DELETE || this == TRUNCATE;
    }
}
