/**
 * All that Landfall knows of Debezium. {@link Debezium} is the way in.
 *
 * <p>An <i>envelope</i> is Debezium's own form of a change: {@code op}, {@code before}, {@code after} and {@code
 * source}. Its flattening transforms make a <i>flat</i> change of it, which is the row with some fields such as {@code
 * __op}. Its <i>routers</i> send several tables to one topic, and add the name of each record's shard to its key.
 * {@link DebeziumTypes} says which column each database type lands as.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.input.debezium;
