/**
 * Divides a table's rows into <i>loads</i>, for a destination that wants that. A load is one snapshot and the changes that
 * follow it, so the newest load alone makes the table. A truncate is a load with no rows.
 *
 * <p>The {@link LoadState} is stored with each commit. A {@link LoadTracker} takes it through the rows of the next batch,
 * after repeats are dropped, so a replay draws the same boundaries.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.stage.load;
