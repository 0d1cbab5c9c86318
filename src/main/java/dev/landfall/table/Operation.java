package dev.landfall.table;

/** What a change row does. The name is its {@code header__operation}, the initial its {@code header__change_oper}. */
public enum Operation {
    INSERT,
    UPDATE,
    DELETE,
    BEFOREIMAGE,
    TRUNCATE;

    /** Whether a row of this operation may lack columns, or hold made-up values in them. */
    public boolean isPartial() {
        return this == DELETE || this == TRUNCATE;
    }
}
