package dev.landfall.row.value;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;

/** Skips and copies values of rows that have been checked. */
public final class EncodedValues {
    private EncodedValues() {}

    public static void copy(ColumnType type, BinaryReader in, BinaryWriter out) {
        int from = in.position();
        skip(type, in);
        out.writeRaw(in.array(), from, in.position() - from);
    }

    public static void skip(ColumnType type, BinaryReader in) {
        if (!type.nullable() || in.readLong() != 0) {
            skipPresent(type, in);
        }
    }

    /** Passes over a value whose null flag has been read. */
    public static void skipPresent(ColumnType type, BinaryReader in) {
        switch (type.kind()) {
            case FLOAT -> in.skip(Float.BYTES);
            case DOUBLE -> in.skip(Double.BYTES);
            case DECIMAL, STRING, BYTES, JSON -> in.skip(in.readLength());
            case TIMESTAMP_NANOS, LOCAL_TIMESTAMP_NANOS -> NanoTimestamps.read(in);
            case STRUCT -> skipParts(type, in);
            case LIST, MAP -> {
                for (long count = in.readLong(); count != 0; count = in.readLong()) {
                    for (long i = 0; i < count; i++) {
                        skipParts(type, in);
                    }
                }
            }
            case UNION -> skip(type.part(in.readInt()), in);
            default -> in.readLong();
        }
    }

    private static void skipParts(ColumnType type, BinaryReader in) {
        for (Field part : type.parts()) {
            skip(part.type(), in);
        }
    }
}
