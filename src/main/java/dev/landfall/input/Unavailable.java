package dev.landfall.input;

import dev.landfall.avro.BinaryReader;
import dev.landfall.table.ColumnType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.UUID;

/** Recognises what Debezium sends for a large value that did not change and that the source's log left out. */
final class Unavailable {
    static final String TEXT = "__debezium_unavailable_value";
    private static final byte[] BYTES = TEXT.getBytes(StandardCharsets.US_ASCII);

    /** Bytes in JSON with no schema. */
    private static final byte[] BASE64 = Base64.getEncoder().encode(BYTES);

    private static final byte[] AS_UUID =
            UUID.nameUUIDFromBytes(BYTES).toString().getBytes(StandardCharsets.US_ASCII);
    private static final byte[] JSON_ARRAY = ("[\"" + TEXT + "\"]").getBytes(StandardCharsets.US_ASCII);

    private Unavailable() {}

    static boolean isIn(RowImage row, int column) {
        ColumnType type = row.field(column).type();
        BinaryReader value = row.value(column);
        if (value == null || value.remaining() < BYTES.length) {
            return false;
        }
        return switch (type.kind()) {
            case STRING, BYTES -> row.isLoose() ? isOneOf(value, BYTES, BASE64) : isOneOf(value, BYTES, BYTES);
            case JSON -> isOneOf(value, JSON_ARRAY, JSON_ARRAY);
            case LIST, MAP -> isPlaceholderCollection(type.part(0), value);
            default -> false;
        };
    }

    /** An array or an hstore gets the placeholder as its one item, an array of numbers its bytes. */
    private static boolean isPlaceholderCollection(ColumnType item, BinaryReader value) {
        long count = value.readLong();
        if (item.kind().isInteger() && count == BYTES.length) {
            for (byte expected : BYTES) {
                if ((item.nullable() && value.readLong() == 0) || value.readLong() != expected) {
                    return false;
                }
            }
            return value.readLong() == 0;
        }
        return switch (item.kind()) {
            case STRING, BYTES ->
                count == 1 && (!item.nullable() || value.readLong() != 0) && isOneOf(value, BYTES, AS_UUID);
            default -> false;
        };
    }

    private static boolean isOneOf(BinaryReader value, byte[] first, byte[] second) {
        int from = value.skip(value.readLength());
        return Arrays.equals(value.array(), from, value.position(), first, 0, first.length)
                || Arrays.equals(value.array(), from, value.position(), second, 0, second.length);
    }
}
