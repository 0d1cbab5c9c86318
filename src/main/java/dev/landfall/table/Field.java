package dev.landfall.table;

/** A column of a table, or a part of a nested type. Any text is a legal name. */
public record Field(String name, ColumnType type) {}
