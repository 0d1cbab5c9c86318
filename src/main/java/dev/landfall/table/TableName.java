package dev.landfall.table;

/** A table's name. An empty schema means that it has none. */
public record TableName(String schema, String table) {
    /** What a destination may add to a table's {@link #folder} to name a second folder, for its changes. */
    public static final String CHANGES_SUFFIX = "__ct";

    /**
     * The name of the table's folder and of its ledger. It never ends in {@link #CHANGES_SUFFIX}.
     *
     * <p>The table {@code a.b} with no schema has the same folder as the table {@code b} of schema {@code a}. The ledger
     * refuses whichever comes second.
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
