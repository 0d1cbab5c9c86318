package dev.landfall.table;

/**
 * What a column holds. An integer's name counts its bits. The names are stored in ledgers, so none may change.
 *
 * <p>Each kind has one encoding in a row, all of it Avro binary: dates are days, times and timestamps a long of their
 * unit (but see {@code NanoTimestamps}), decimals unscaled two's-complement bytes, and JSON a string.
 */
public enum ColumnKind {
    BOOLEAN,
    INT8,
    INT16,
    INT32,
    INT64,
    FLOAT,
    DOUBLE,
    DECIMAL,
    STRING,
    BYTES,
    DATE,
    TIME_MICROS,
    TIME_NANOS,
    TIMESTAMP_MICROS,
    TIMESTAMP_NANOS,
    LOCAL_TIMESTAMP_MICROS,
    LOCAL_TIMESTAMP_NANOS,
    /** Valid JSON on one line: nested in JSON files, text in the others. */
    JSON,
    STRUCT,
    /** Blocks of items, each after its positive count, then 0. */
    LIST,
    /** Like a list, of keys and values. Keys may be of any kind, and are never null. */
    MAP,
    /** A branch's index, then its value. No branch is nullable. */
    UNION;

    public boolean isNested() {
        return this == STRUCT || this == LIST || this == MAP || this == UNION;
    }

    public boolean isInteger() {
        return this == INT8 || this == INT16 || this == INT32 || this == INT64;
    }

    public boolean isNanos() {
        return this == TIME_NANOS || this == TIMESTAMP_NANOS || this == LOCAL_TIMESTAMP_NANOS;
    }

    public boolean isTimeOfDay() {
        return this == TIME_MICROS || this == TIME_NANOS;
    }

    /** The same kind of value with six digits of a second in place of nine. */
    public ColumnKind inMicros() {
        return switch (this) {
            case TIME_NANOS -> TIME_MICROS;
            case TIMESTAMP_NANOS -> TIMESTAMP_MICROS;
            case LOCAL_TIMESTAMP_NANOS -> LOCAL_TIMESTAMP_MICROS;
            default -> this;
        };
    }
}
