package dev.landfall.table;

import java.util.List;
import java.util.Set;

/** The part of a table that a row belongs to: one value for each level of {@code partition.by}. */
public record Partition(List<PartitionValue> values) {
    public static final Partition NONE = new Partition(List.of());

    /** What Hive calls the folder of a null. Empty text goes there too. */
    public static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

    /**
     * Hive-style folders, such as {@code region=eu/dt=2025-01-21/}. Different values can share one: see {@link
     * #readsBackFromFolder}.
     *
     * @param folderOnlyColumns the columns that readers must take from the folder's name, since files lack them
     */
    public String hiveFolders(Set<String> folderOnlyColumns) {
        StringBuilder path = new StringBuilder();
        for (PartitionValue value : values) {
            String text = value.text() == null || value.text().isEmpty() ? HIVE_NULL : value.text();
            // DuckDB reads region=NULL as a null, unless a letter is escaped.
            if (text.equalsIgnoreCase("null") && folderOnlyColumns.contains(value.key())) {
                path.append(PathNames.hive(value.key(), ""))
                        .append(text.charAt(0) == 'N' ? "%4E" : "%6E")
                        .append(text.substring(1));
            } else {
                path.append(PathNames.hive(value.key(), text));
            }
            path.append('/');
        }
        return path.toString();
    }

    /** Whether a reader gets this text back from the name of its folder. */
    public static boolean readsBackFromFolder(String key, String text) {
        return !text.isEmpty() && !text.equals(HIVE_NULL) && PathNames.fitsHive(key, text);
    }
}
