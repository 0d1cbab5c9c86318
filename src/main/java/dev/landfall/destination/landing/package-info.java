/**
 * The destination for batch loaders, in the format of Qlik's data lake landing: data files with rising names, each with
 * a {@code .dfm} file that describes it. {@link LandingDestination} is the way in.
 *
 * <p>A table has two {@link FileSeries}: its full load and plain records, and its changes. A <i>table version</i>
 * numbers the table's schemas. The landing's parts of the ledger are
 * {@code names}, {@code versions}, {@code sources}, {@code load} and {@code layout}.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.destination.landing;
