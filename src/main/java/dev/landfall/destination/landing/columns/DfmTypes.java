package dev.landfall.destination.landing.columns;

import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;

/** How a .dfm describes a column's type. Its integer types count bytes, so its INT8 is our INT64. */
public final class DfmTypes {
    private static final long MAX_BYTES_OF_CHARACTER = 4;

    private DfmTypes() {}

    public static String name(ColumnKind kind) {
        return switch (kind) {
            case BOOLEAN, STRING, BYTES, DATE -> kind.name();
            case INT8 -> "INT1";
            case INT16 -> "INT2";
            case INT32 -> "INT4";
            case INT64 -> "INT8";
            case FLOAT -> "REAL4";
            case DOUBLE -> "REAL8";
            case DECIMAL -> "NUMERIC";
            case TIME_MICROS, TIME_NANOS -> "TIME";
            case TIMESTAMP_MICROS, TIMESTAMP_NANOS, LOCAL_TIMESTAMP_MICROS, LOCAL_TIMESTAMP_NANOS -> "DATETIME";
            case JSON, STRUCT, LIST, MAP, UNION -> "CLOB";
        };
    }

    /** The most characters or digits of a value, or 0 if that is unknown. */
    public static int length(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> 1;
            case INT8 -> 3;
            case INT16 -> 5;
            case INT32 -> 10;
            case INT64 -> 19;
            case FLOAT -> 7;
            case DOUBLE -> 14;
            case STRING, BYTES -> type.size();
            default -> 0;
        };
    }

    /** The most bytes of a value, or 0 if that is unknown. */
    public static long width(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN, INT8 -> Byte.BYTES;
            case INT16 -> Short.BYTES;
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case STRING -> MAX_BYTES_OF_CHARACTER * type.size();
            case BYTES -> type.size();
            default -> 0;
        };
    }
}
