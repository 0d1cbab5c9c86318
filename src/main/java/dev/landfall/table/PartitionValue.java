package dev.landfall.table;

import org.jspecify.annotations.Nullable;

/**
 * A row's value for one level of {@code partition.by}.
 *
 * @param key the level's name, such as {@code region} or {@code created_at_day}
 * @param kind the type of the value that the transform was given
 * @param text the exact text of that value, or for a time transform its ISO-8601 prefix, such as {@code 2025-01}; null
 *     for a null
 */
public record PartitionValue(
        String key,
        Transform transform,
        ColumnKind kind,
        @Nullable String text) {
    public enum Transform {
        IDENTITY,
        YEAR,
        MONTH,
        DAY,
        HOUR
    }
}
