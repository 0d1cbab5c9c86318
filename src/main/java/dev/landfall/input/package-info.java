/**
 * Turns a record into its table and rows, or refuses it. Nothing here touches the store.
 *
 * <p>A {@link Dialect} is one way in which records describe rows: plain records, or a kind of change stream. It gives a
 * {@link ChangeEvent}, which is the same for all dialects. {@link RecordReader} picks the dialect, writes the event's
 * rows as the spool holds them, and returns a {@link ReadResult}.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.input;
