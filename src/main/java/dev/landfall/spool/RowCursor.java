package dev.landfall.spool;

/** One pass over some of a batch's rows, in the order in which they came. */
public interface RowCursor extends AutoCloseable {
    /** Moves {@link #row} to the next row. False if there is none. */
    boolean next();

    SpooledRow row();

    @Override
    void close();
}
