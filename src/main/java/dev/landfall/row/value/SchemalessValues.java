package dev.landfall.row.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.Bytes;
import dev.landfall.json.JsonReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Date;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Reads the Java values of a record with no schema, as converters and transforms make them, without losing a digit. */
public final class SchemalessValues {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private SchemalessValues() {}

    public static boolean isWhole(Number number) {
        return number instanceof Long || number instanceof Integer || number instanceof Short || number instanceof Byte;
    }

    /** The digits of a number that may be more exact than a double, else null. */
    public static @Nullable String digits(@Nullable Object value) {
        if (value instanceof JsonReader.NumberText number) {
            return number.text();
        }
        return value instanceof BigDecimal || value instanceof BigInteger ? value.toString() : null;
    }

    /** Whether the shortest text of the nearest double is the same number. */
    public static boolean fitsDouble(String digits) {
        double nearest = Double.parseDouble(digits);
        try {
            return Double.isFinite(nearest)
                    && new BigDecimal(NumberOutput.toString(nearest, true)).compareTo(new BigDecimal(digits)) == 0;
        } catch (NumberFormatException exponentBeyondInt) {
            return false;
        }
    }

    /** A float keeps its text, 0.1, which a cast would turn into 0.10000000149011612. */
    public static double toDouble(Number number) {
        return number instanceof Float single
                ? Double.parseDouble(NumberOutput.toString(single.floatValue(), true))
                : number.doubleValue();
    }

    public static String text(Object value) {
        if (value instanceof CharSequence) {
            return value.toString();
        }
        if (value instanceof Date date) {
            return date.toInstant().toString();
        }
        byte[] bytes = Bytes.of(value);
        if (bytes == null) {
            throw new BadValueException("a value with no schema is a "
                    + value.getClass().getName() + ", which Connect does not allow; fix the converter or transform");
        }
        return HEX.formatHex(bytes);
    }
}
