/**
 * Gives each row its partition, as the {@code partition.by} setting says. A <i>level</i> is one entry of that setting,
 * such as {@code region} or {@code dt=day(created_at)}.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.input.partition;
