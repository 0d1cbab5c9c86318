package dev.landfall.table;

/** The times of records and commits, as longs since the epoch. */
public final class Timestamps {
    /** Stands for a missing time, and sorts before every real one. */
    public static final long NONE = Long.MIN_VALUE;

    private Timestamps() {}
}
