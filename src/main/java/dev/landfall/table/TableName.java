package dev.landfall.table;

/** A table's name. An empty schema means that it has none. */
public record TableName(String schema, String table) {
    public static final String CHANGES_SUFFIX = "__ct";

    /**
     * The name of the table's folder, which no other table's change folder has. A table with no schema can have the
     * folder of one with a schema ({@code a.b}); the ledger refuses the second of them.
     */
    public String folder() {
        String name = PathNames.escape(table);
        if (name.endsWith(CHANGES_SUFFIX)) {
            name = name.substring(0, name.length() - CHANGES_SUFFIX.length()) + "_%5Fct";
        }
        String prefix = schema.isEmpty() ? "" : PathNames.escape(schema).replace(".", "%2E") + ".";
        return PathNames.shorten(PathNames.unhide(prefix + name));
    }

    @Override
    public String toString() {
        return schema.isEmpty() ? table : schema + "." + table;
    }
}
