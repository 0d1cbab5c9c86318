/**
 * Decides which column type each Avro type lands as, and copies values into rows.
 *
 * <p>A {@link ColumnMapping} is a column type with the <i>copier</i> that checks a value and puts it in the column's
 * encoding. {@link TypeMapper} builds the mappings once for a schema, and a record only runs them. The types of Avro
 * and Connect are mapped here. Those of a change-capture tool, such as its type for a MySQL {@code DATETIME}, come
 * through {@link SourceTypes}.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.input.mapping;
