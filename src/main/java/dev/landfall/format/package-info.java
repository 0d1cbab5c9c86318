/** Writes rows as CSV, JSON and Parquet. */
@NullMarked
package dev.landfall.format;

import org.jspecify.annotations.NullMarked;
