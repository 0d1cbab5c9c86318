package dev.landfall.avro.connect.write;

import static dev.landfall.avro.connect.write.ValueWriter.as;

import dev.landfall.avro.Decimals;
import dev.landfall.avro.connect.ConnectLogicalType;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.base.bytes.Bytes;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The writers for each type but records and unions. An array or a map is written as one block. */
final class ValueWriters {
    private ValueWriters() {}

    static ValueWriter primitive(Schema.Type type) {
        return switch (type) {
            case INT8 -> (value, out, depth) -> out.writeLong(as(Byte.class, value));
            case INT16 -> (value, out, depth) -> out.writeLong(as(Short.class, value));
            case INT32 -> (value, out, depth) -> out.writeLong(as(Integer.class, value));
            case INT64 -> (value, out, depth) -> out.writeLong(as(Long.class, value));
            case FLOAT32 -> (value, out, depth) -> out.writeFloat(as(Float.class, value));
            case FLOAT64 -> (value, out, depth) -> out.writeDouble(as(Double.class, value));
            case BOOLEAN -> (value, out, depth) -> out.writeBoolean(as(Boolean.class, value));
            case STRING -> (value, out, depth) -> out.writeString(as(String.class, value));
            case BYTES -> (value, out, depth) -> out.writeBytes(bytes(value));
            case ARRAY, MAP, STRUCT -> throw new IllegalArgumentException(type + " is not a primitive");
        };
    }

    static byte[] bytes(@Nullable Object value) {
        byte[] bytes = Bytes.of(value);
        if (bytes == null) {
            throw ValueWriter.wrongClass("byte[] or ByteBuffer", value);
        }
        return bytes;
    }

    static ValueWriter fixed(int size) {
        return (value, out, depth) -> {
            byte[] bytes = bytes(value);
            if (bytes.length != size) {
                throw new BadValueException("the schema calls for exactly " + size + " bytes, not " + bytes.length);
            }
            out.writeRaw(bytes);
        };
    }

    static ValueWriter symbols(List<String> symbols) {
        Map<String, Integer> indexes = new HashMap<>();
        symbols.forEach(symbol -> indexes.put(symbol, indexes.size()));
        return (value, out, depth) -> {
            String symbol = as(String.class, value);
            Integer index = indexes.get(symbol);
            if (index == null) {
                throw new BadValueException(BadValueException.quote(symbol) + " is not a symbol of the enum");
            }
            out.writeLong(index);
        };
    }

    /**
     * @param fixedSize negative for a decimal on bytes
     * @param rescale whether a value of another scale is taken if no digit is lost
     */
    static ValueWriter decimal(int scale, int fixedSize, boolean rescale) {
        return (value, out, depth) -> {
            BigDecimal decimal = as(BigDecimal.class, value);
            if (decimal.scale() != scale) {
                if (!rescale) {
                    throw new BadValueException(
                            "the decimal has scale " + decimal.scale() + ", but its schema has scale " + scale);
                }
                decimal = Decimals.rescale(decimal, scale);
            }
            Decimals.write(decimal.unscaledValue(), fixedSize, out);
        };
    }

    static void writeDate(@Nullable Object value, BinaryWriter out, int depth) {
        long millis = as(Date.class, value).getTime();
        long days = millis / ConnectLogicalType.MILLIS_PER_DAY;
        if (millis % ConnectLogicalType.MILLIS_PER_DAY != 0 || days != (int) days) {
            throw new BadValueException(
                    "a Date must be a midnight in UTC within 2^31 days of 1970, not " + Instant.ofEpochMilli(millis));
        }
        out.writeLong(days);
    }

    /** @param anyInt whether to take a time outside the day, as the sink does because it checks the range itself */
    static ValueWriter time(boolean anyInt) {
        long lowest = anyInt ? Integer.MIN_VALUE : 0;
        long highest = anyInt ? Integer.MAX_VALUE : ConnectLogicalType.MILLIS_PER_DAY;
        return (value, out, depth) -> {
            long millis = as(Date.class, value).getTime();
            if (millis < lowest || millis > highest) {
                throw new BadValueException("a Time must lie on 1970-01-01, not at " + Instant.ofEpochMilli(millis));
            }
            out.writeLong(millis);
        };
    }

    static void writeTimestamp(@Nullable Object value, BinaryWriter out, int depth) {
        out.writeLong(as(Date.class, value).getTime());
    }

    static ValueWriter array(ValueWriter items) {
        return (value, out, depth) -> {
            if (!(value instanceof Collection<?> list)) {
                throw ValueWriter.wrongClass("java.util.List", value);
            }
            int inside = Limits.deeperValue(depth);
            if (!list.isEmpty()) {
                out.writeLong(list.size());
            }
            int index = 0;
            try {
                for (Object item : list) {
                    items.write(item, out, inside);
                    index++;
                }
            } catch (BadValueException e) {
                throw e.inItem(index);
            }
            out.writeByte(0);
        };
    }

    /**
     * Writes an Avro map, or an array of key-and-value records, which has the same bytes. An error's path gives the
     * entry's position and not its key, since a key is the user's data.
     */
    static ValueWriter map(ValueWriter keys, ValueWriter values) {
        return (value, out, depth) -> {
            if (!(value instanceof Map<?, ?> map)) {
                throw ValueWriter.wrongClass("java.util.Map", value);
            }
            int inside = Limits.deeperValue(depth);
            if (!map.isEmpty()) {
                out.writeLong(map.size());
            }
            int index = 0;
            try {
                for (Map.Entry<?, ?> entry : map.entrySet()) {
                    keys.write(entry.getKey(), out, inside);
                    values.write(entry.getValue(), out, inside);
                    index++;
                }
            } catch (BadValueException e) {
                throw e.inItem(index);
            }
            out.writeByte(0);
        };
    }
}
