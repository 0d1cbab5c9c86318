/**
 * Rows as bytes. Single values and their text are in {@code row.value}.
 *
 * <p>A {@link Row} is one record's checked values, on the task's thread. A {@link RowEncoding} writes it to the spool
 * and reads it back, and a {@link RowShape} says which encoding a spooled row has. All values are Avro binary. A
 * <i>null flag</i> is the union index before a nullable value: 0 for null, else 1.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.row;
