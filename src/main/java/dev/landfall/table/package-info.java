/**
 * The model of a table, with no rows and no files.
 *
 * <p>A <i>table</i> has a {@link TableName} and, at any one time, a {@link TableSchema}. Its rows come from one or more
 * <i>source tables</i>, each described by an {@link Origin}. A {@link Partition} is a part of a table, as {@code
 * partition.by} cuts it; a {@link KafkaPartition} is a part of a topic.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.table;
