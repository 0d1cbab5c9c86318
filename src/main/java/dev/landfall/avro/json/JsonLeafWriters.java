package dev.landfall.avro.json;

import static dev.landfall.avro.AvroTypes.mismatch;

import dev.landfall.avro.AvroTypes;
import dev.landfall.avro.DecimalType;
import dev.landfall.avro.Decimals;
import dev.landfall.avro.TemporalType;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Budget;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.base.bytes.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Writes the JSON values that hold no other value. None is ever rounded. */
final class JsonLeafWriters {
    static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern PLAIN_NUMBER = Pattern.compile("-?\\d{1,1000}(\\.\\d{1,1000})?");
    private static final int LONG_DIGITS = 19;
    private static final int EXACT_DOUBLE_DIGITS = 1100;

    private JsonLeafWriters() {}

    static JsonValueWriter of(Schema type) {
        String expected = AvroTypes.describe(type);
        DecimalType decimal = DecimalType.of(type);
        if (decimal != null) {
            return (value, out, budget, depth) -> writeDecimal(decimal, value, out, budget);
        }
        return switch (type.getType()) {
            case NULL -> (value, out, budget, depth) -> require(value == null, expected, value);
            case BOOLEAN -> (value, out, budget, depth) -> out.writeBoolean(as(Boolean.class, expected, value));
            case INT, LONG -> integer(type, expected);
            case FLOAT -> (value, out, budget, depth) -> out.writeFloat((float) floating(value, true));
            case DOUBLE -> (value, out, budget, depth) -> out.writeDouble(floating(value, false));
            case STRING -> text(expected, "uuid".equals(type.getProp("logicalType")));
            case BYTES -> (value, out, budget, depth) -> out.writeBytes(bytes(expected, value));
            case FIXED -> fixed(type.getFixedSize(), expected, AvroTypes.isUuidOnFixed(type));
            case ENUM ->
                (value, out, budget, depth) -> {
                    String symbol = as(String.class, expected, value);
                    require(type.hasEnumSymbol(symbol), expected, value);
                    out.writeLong(type.getEnumOrdinal(symbol));
                };
            case ARRAY, MAP, RECORD, UNION ->
                throw new IllegalArgumentException(type.getType() + " holds other values");
        };
    }

    private static JsonValueWriter integer(Schema type, String expected) {
        TemporalType temporal = TemporalType.of(type);
        String connectType = type.getProp("connect.type");
        int bits = type.getType() == Schema.Type.LONG
                ? 64
                : "int8".equals(connectType) ? 8 : "int16".equals(connectType) ? 16 : 32;
        String named = bits < 32 ? "int" + bits : expected;
        return (value, out, budget, depth) -> {
            long number = temporal != null && value instanceof String text ? temporal.parse(text) : whole(named, value);
            require(number == number << (64 - bits) >> (64 - bits), named, value);
            out.writeLong(number);
        };
    }

    private static long whole(String expected, @Nullable Object value) {
        if (value instanceof Integer || value instanceof Long) {
            return ((Number) value).longValue();
        }
        BigDecimal number = exact(expected, value);
        require(number.signum() == 0 || (long) number.precision() - number.scale() <= LONG_DIGITS, expected, value);
        try {
            return number.longValueExact();
        } catch (ArithmeticException e) {
            throw mismatch(expected, value);
        }
    }

    private static BigDecimal exact(String expected, @Nullable Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        } else if (value instanceof BigInteger integer) {
            return new BigDecimal(integer);
        } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            return new BigDecimal(number.toString());
        }
        throw mismatch(expected, value);
    }

    /**
     * Takes a number if the nearest float or double, printed with as many digits, is that number again. So 0.1 fits a
     * float, and 0.123456789012 does not.
     */
    private static double floating(@Nullable Object value, boolean single) {
        String expected = single ? "float" : "double";
        if (value instanceof String text && NOT_FINITE.contains(text)) {
            return Double.parseDouble(text);
        }
        if (value instanceof Float || value instanceof Double) {
            double given = ((Number) value).doubleValue();
            if (!single || given == (float) given || Double.isNaN(given)) {
                return given;
            }
        }
        BigDecimal number = exact(expected, value);
        if (number.precision() <= EXACT_DOUBLE_DIGITS) {
            double nearest = single ? Float.parseFloat(number.toString()) : Double.parseDouble(number.toString());
            if (Double.isFinite(nearest) && printsAs(nearest, single, number)) {
                return nearest;
            }
        }
        throw new BadValueException(AvroTypes.show(value) + " would have to be rounded to fit a " + expected);
    }

    private static boolean printsAs(double nearest, boolean single, BigDecimal number) {
        String shortest = single ? Float.toString((float) nearest) : Double.toString(nearest);
        if (new BigDecimal(shortest).compareTo(number) == 0) {
            return true;
        }
        if (nearest == 0) {
            return false;
        }
        MathContext digits = new MathContext(number.stripTrailingZeros().precision(), RoundingMode.HALF_EVEN);
        return new BigDecimal(nearest).round(digits).compareTo(number) == 0;
    }

    private static void writeDecimal(DecimalType type, @Nullable Object value, BinaryWriter out, Budget budget) {
        BigDecimal number =
                value instanceof String text && PLAIN_NUMBER.matcher(text).matches()
                        ? new BigDecimal(text)
                        : exact(type.toString(), value);
        long digits = number.signum() == 0 ? 1 : (long) number.precision() - number.scale() + type.scale();
        if (digits > type.precision()) {
            throw new BadValueException(AvroTypes.show(value) + " has too many digits for " + type);
        }
        budget.spend(Math.max(digits, 0) + Math.max(type.fixedSize(), 0), 8);
        Decimals.write(Decimals.rescale(number, type.scale()).unscaledValue(), type.fixedSize(), out);
    }

    private static JsonValueWriter text(String expected, boolean uuid) {
        return (value, out, budget, depth) -> {
            String text = as(String.class, expected, value);
            require(!uuid || UUID.matcher(text).matches(), expected, value);
            out.writeString(text);
        };
    }

    private static JsonValueWriter fixed(int size, String expected, boolean uuid) {
        return (value, out, budget, depth) -> {
            byte[] bytes =
                    uuid && value instanceof String text && UUID.matcher(text).matches()
                            ? HexFormat.of().parseHex(text.replace("-", ""))
                            : bytes(expected, value);
            require(bytes.length == size, expected, value);
            out.writeRaw(bytes);
        };
    }

    private static byte[] bytes(String expected, @Nullable Object value) {
        byte[] bytes = Bytes.of(value);
        if (bytes != null) {
            return bytes;
        }
        String text = as(String.class, expected, value);
        try {
            bytes = Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw mismatch(expected, value);
        }
        // The decoder drops spare bits, which would let plain words such as "abc" pass as base64.
        require(Base64.getEncoder().encodeToString(bytes).startsWith(text), expected, value);
        return bytes;
    }

    private static <T> T as(Class<T> type, String expected, @Nullable Object value) {
        if (!type.isInstance(value)) {
            throw mismatch(expected, value);
        }
        return type.cast(value);
    }

    private static void require(boolean fits, String expected, @Nullable Object value) {
        if (!fits) {
            throw mismatch(expected, value);
        }
    }
}
