/**
 * Decides a record's table, columns and primary key.
 *
 * <p>A {@link SourceTable} is what a record says of where it is from. {@link TableSettings} turns that into the
 * <i>target table</i>. A {@link TableRoute} holds all that follows for records of one source table and schema. A
 * <i>shard</i> is one of several source tables that a producer sends to one topic, and names in a field of their keys.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.input.routing;
