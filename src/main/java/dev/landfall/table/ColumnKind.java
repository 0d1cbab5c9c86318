package dev.landfall.table;

import dev.landfall.row.value.NanoTimestamps;

/**
 * What a column holds. Each kind has one encoding in a row, all of it Avro binary: dates are days, times and timestamps
 * a long of their unit (but see {@link NanoTimestamps}), decimals unscaled two's-complement bytes, and JSON a string.
 * The names are stored in ledgers.
 */
public enum ColumnKind {
    BOOLEAN("BOOLEAN", 1),
    INT8("INT1", 3),
    INT16("INT2", 5),
    INT32("INT4", 10),
    INT64("INT8", 19),
    FLOAT("REAL4", 7),
    DOUBLE("REAL8", 14),
    DECIMAL("NUMERIC", 0),
    STRING("STRING", 0),
    BYTES("BYTES", 0),
    DATE("DATE", 0),
    TIME_MICROS("TIME", 0),
    TIME_NANOS("TIME", 0),
    TIMESTAMP_MICROS("DATETIME", 0),
    TIMESTAMP_NANOS("DATETIME", 0),
    LOCAL_TIMESTAMP_MICROS("DATETIME", 0),
    LOCAL_TIMESTAMP_NANOS("DATETIME", 0),
    /** Valid JSON on one line: nested in JSON files, text in the others. */
    JSON("CLOB", 0),
    STRUCT("CLOB", 0),
    /** Blocks of items, each after its positive count, then 0. */
    LIST("CLOB", 0),
    /** Like a list, of keys and values. Keys may be of any kind, and are never null. */
    MAP("CLOB", 0),
    /** A branch's index, then its value. No branch is nullable. */
    UNION("CLOB", 0);

    private final String dfmName;
    private final int dfmLength;

    ColumnKind(String dfmName, int dfmLength) {
        this.dfmName = dfmName;
        this.dfmLength = dfmLength;
    }

    public String dfmName() {
        return dfmName;
    }

    int dfmLength() {
        return dfmLength;
    }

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
