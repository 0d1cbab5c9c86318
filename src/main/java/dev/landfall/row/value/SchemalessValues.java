package dev.landfall.row.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.json.JsonReader;
import dev.landfall.row.SchemalessEncoding.Tag;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Date;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Writes Java values that have no schema: as a tagged value of a loose row, or as JSON. */
public final class SchemalessValues {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private SchemalessValues() {}

    public static boolean isWhole(Number number) {
        return number instanceof Long || number instanceof Integer || number instanceof Short || number instanceof Byte;
    }

    /** Writes a tag and a value. */
    public static Tag write(@Nullable Object value, BinaryWriter out) {
        String digits = digits(value);
        Tag tag = digits == null ? tagOf(value) : fitsDouble(digits) ? Tag.DOUBLE_TEXT : Tag.STRING;
        out.writeLong(tag.ordinal());
        if (digits != null) {
            out.writeString(digits);
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Number number && tag == Tag.LONG) {
            out.writeLong(number.longValue());
        } else if (value instanceof Number number && tag == Tag.DOUBLE) {
            out.writeDouble(toDouble(number));
        } else if (tag == Tag.JSON) {
            BinaryWriter json = new BinaryWriter();
            writeJson(value, json, 0);
            out.writeBytes(json.array(), 0, json.size());
        } else if (value != null) {
            out.writeString(text(value));
        }
        return tag;
    }

    private static Tag tagOf(@Nullable Object value) {
        if (value instanceof Number number) {
            return isWhole(number) ? Tag.LONG : Tag.DOUBLE;
        }
        if (value instanceof Map || value instanceof Collection || value instanceof Struct) {
            return Tag.JSON;
        }
        return value == null ? Tag.NULL : value instanceof Boolean ? Tag.BOOLEAN : Tag.STRING;
    }

    /** The digits of a number that may be more exact than a double, else null. */
    private static @Nullable String digits(@Nullable Object value) {
        if (value instanceof JsonReader.NumberText number) {
            return number.text();
        }
        return value instanceof BigDecimal || value instanceof BigInteger ? value.toString() : null;
    }

    /** Whether the shortest text of the nearest double is the same number. */
    private static boolean fitsDouble(String digits) {
        double nearest = Double.parseDouble(digits);
        try {
            return Double.isFinite(nearest)
                    && new BigDecimal(NumberOutput.toString(nearest, true)).compareTo(new BigDecimal(digits)) == 0;
        } catch (NumberFormatException exponentBeyondInt) {
            return false;
        }
    }

    /** A float keeps its text, 0.1, which a cast would turn into 0.10000000149011612. */
    private static double toDouble(Number number) {
        return number instanceof Float single
                ? Double.parseDouble(NumberOutput.toString(single.floatValue(), true))
                : number.doubleValue();
    }

    private static String text(Object value) {
        if (value instanceof CharSequence) {
            return value.toString();
        }
        if (value instanceof Date date) {
            return date.toInstant().toString();
        }
        byte[] bytes = bytes(value);
        if (bytes == null) {
            throw new BadValueException("a value with no schema is a "
                    + value.getClass().getName() + ", which Connect does not allow; fix the converter or transform");
        }
        return HEX.formatHex(bytes);
    }

    public static byte @Nullable [] bytes(Object value) {
        if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return bytes;
        }
        return value instanceof byte[] bytes ? bytes : null;
    }

    public static void writeJson(@Nullable Object value, BinaryWriter out, int depth) {
        String digits = digits(value);
        if (digits != null) {
            ValueText.ascii(digits, out);
        } else if (value == null || value instanceof Boolean || (value instanceof Number number && isWhole(number))) {
            ValueText.ascii(String.valueOf(value), out);
        } else if (value instanceof Number number) {
            String text = NumberOutput.toString(toDouble(number), true);
            ValueText.ascii(Double.isFinite(number.doubleValue()) ? text : '"' + text + '"', out);
        } else if (value instanceof Struct struct) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            struct.schema().fields().forEach(field -> fields.put(field.name(), struct.getWithoutDefault(field.name())));
            writeObject(fields, out, Limits.deeperValue(depth));
        } else if (value instanceof Map<?, ?> map) {
            writeObject(map, out, Limits.deeperValue(depth));
        } else if (value instanceof Collection<?> items) {
            writeArray(items, out, Limits.deeperValue(depth));
        } else {
            writeJsonString(text(value), out);
        }
    }

    public static void writeJsonString(String text, BinaryWriter out) {
        BinaryWriter checked = new BinaryWriter(text.length() + 16);
        checked.writeString(text);
        JsonPrinter.string(new BinaryReader().reset(checked.array(), 0, checked.size()), out);
    }

    private static void writeObject(Map<?, ?> map, BinaryWriter out, int depth) {
        out.writeByte('{');
        int start = out.size();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            if (out.size() > start) {
                out.writeByte(',');
            }
            writeJsonString(String.valueOf(entry.getKey()), out);
            out.writeByte(':');
            writeJson(entry.getValue(), out, depth);
        }
        out.writeByte('}');
    }

    private static void writeArray(Collection<?> items, BinaryWriter out, int depth) {
        out.writeByte('[');
        int start = out.size();
        for (Object item : items) {
            if (out.size() > start) {
                out.writeByte(',');
            }
            writeJson(item, out, depth);
        }
        out.writeByte(']');
    }
}
