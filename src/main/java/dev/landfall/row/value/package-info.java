/**
 * Single values of rows that have been checked: skipping and converting them, and printing them as text or JSON. A
 * value is read from Avro binary by its column type. Its text is the same in every format, locale and time zone.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.row.value;
