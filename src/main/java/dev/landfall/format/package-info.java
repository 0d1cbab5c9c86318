/**
 * Writes rows to files. A {@link FileFormat} is CSV, JSON or Parquet with its settings. Rows arrive as the Avro binary
 * of the file's columns, and were checked when their record was read, so no format fails on data.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.format;
