package dev.landfall.table;

/** What a change row does. The name is its {@code header__operation}, the initial its {@code header__change_oper}. */
public enum Operation {
    INSERT,
    UPDATE,
    DELETE,
    BEFOREIMAGE,
    TRUNCATE
}
