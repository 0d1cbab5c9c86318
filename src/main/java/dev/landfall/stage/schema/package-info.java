/**
 * Decides the schema of the file that each row lands in, and fits the row to it.
 *
 * <p>Most rows land in their own schema. A schemaless row lands in the table's <i>inferred</i> schema, which only ever
 * widens. A delete that lacks columns <i>borrows</i> the schema of the rows around it.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.stage.schema;
