/**
 * Where rows wait between their arrival and their file.
 *
 * <p>A {@link Batch} is the rows of one table that commit together. Its bytes are in a {@link Spool}, in memory at
 * first and on disk once the task's {@link SpoolSpace} passes its budget. A <i>slot</i> is one row shape in one
 * partition of the table. Nothing here outlives the task: after a crash the rows are read from Kafka again.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.spool;
