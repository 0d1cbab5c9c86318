/**
 * Writes Parquet. We fill the pages, and parquet-java adds their headers, the indexes and the footer.
 *
 * <p>A file is a series of <i>row groups</i>. A row group has a <i>chunk</i> for each leaf column, and a chunk is a
 * series of <i>pages</i>. <i>Definition</i> and <i>repetition levels</i> say where a leaf's values are null and where
 * its lists begin.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.format.parquet;
