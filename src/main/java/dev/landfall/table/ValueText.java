package dev.landfall.table;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.landfall.avro.BinaryReader;
import dev.landfall.avro.BinaryWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;

/** The text of values, the same in CSV and JSON and under any locale or time zone. */
public final class ValueText {
    public static final long MICROS_PER_SECOND = 1_000_000;
    public static final long NANOS_PER_SECOND = 1_000_000_000;
    public static final long SECONDS_PER_DAY = 86_400;

    private static final byte[] HEX = "0123456789ABCDEF".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] TRUE = "true".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] FALSE = "false".getBytes(StandardCharsets.US_ASCII);
    private static final int MAX_LONG_CHARS = 20;
    private static final int MAX_LONG_DIGITS = 18;

    private ValueText() {}

    /** Prints a value that is not null, with no quotes around it. Nested values come as JSON. */
    public static Printer of(ColumnType type) {
        int digits = type.kind().isNanos() ? 9 : 6;
        long perSecond = type.kind().isNanos() ? NANOS_PER_SECOND : MICROS_PER_SECOND;
        int scale = type.scale();
        return switch (type.kind()) {
            case BOOLEAN -> (in, out) -> out.writeRaw(in.readBoolean() ? TRUE : FALSE);
            case INT8, INT16, INT32, INT64 -> (in, out) -> integer(in.readLong(), out);
            // Before JDK 19, Double.toString sometimes gives more digits than it needs.
            case FLOAT -> (in, out) -> ascii(NumberOutput.toString(in.readFloat(), true), out);
            case DOUBLE -> (in, out) -> ascii(NumberOutput.toString(in.readDouble(), true), out);
            case DECIMAL -> (in, out) -> decimal(in, scale, out);
            case STRING, JSON -> ValueText::copy;
            case BYTES -> ValueText::hex;
            case DATE -> (in, out) -> date(in.readLong(), out);
            case TIME_MICROS, TIME_NANOS -> (in, out) -> time(in.readLong(), perSecond, digits, out);
            case TIMESTAMP_MICROS, TIMESTAMP_NANOS, LOCAL_TIMESTAMP_MICROS, LOCAL_TIMESTAMP_NANOS ->
                (in, out) -> timestamp(in.readLong(), perSecond, digits, out);
            case STRUCT, LIST, MAP, UNION -> JsonText.of(type.required());
        };
    }

    public static void ascii(String text, BinaryWriter out) {
        int at = out.reserve(text.length());
        byte[] bytes = out.array();
        for (int i = 0; i < text.length(); i++) {
            bytes[at + i] = (byte) text.charAt(i);
        }
    }

    public static void integer(long value, BinaryWriter out) {
        int at = out.reserve(MAX_LONG_CHARS);
        out.truncate(NumberOutput.outputLong(value, out.array(), at));
    }

    /** Writes the last {@code width} digits of a value that is not negative, with leading zeros. */
    public static void padded(long value, int width, BinaryWriter out) {
        int at = out.reserve(width);
        byte[] bytes = out.array();
        long rest = value;
        for (int i = width - 1; i >= 0; i--) {
            bytes[at + i] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
    }

    /** The value of one to eight bytes of big-endian two's complement. */
    public static long signedLong(byte[] bytes, int from, int length) {
        long value = bytes[from];
        for (int i = 1; i < length; i++) {
            value = value << 8 | (bytes[from + i] & 0xff);
        }
        return value;
    }

    public static void date(long epochDay, BinaryWriter out) {
        LocalDate date = LocalDate.ofEpochDay(epochDay);
        if (date.getYear() < 0 || date.getYear() > 9999) {
            ascii(date.toString(), out);
            return;
        }
        padded(date.getYear(), 4, out);
        out.writeByte('-');
        padded(date.getMonthValue(), 2, out);
        out.writeByte('-');
        padded(date.getDayOfMonth(), 2, out);
    }

    /** Writes a time of day, or a longer or negative span such as {@code -838:59:59.000000}. */
    public static void time(long units, long perSecond, int digits, BinaryWriter out) {
        if (units < 0) {
            out.writeByte('-');
        }
        long seconds = Math.abs(units / perSecond);
        if (seconds < 10 * 3600) {
            out.writeByte('0');
        }
        integer(seconds / 3600, out);
        out.writeByte(':');
        padded(seconds / 60 % 60, 2, out);
        out.writeByte(':');
        padded(seconds % 60, 2, out);
        out.writeByte('.');
        long fraction = Math.abs(units % perSecond);
        padded(perSecond < MICROS_PER_SECOND ? fraction * (MICROS_PER_SECOND / perSecond) : fraction, digits, out);
    }

    public static void timestamp(long units, long perSecond, int digits, BinaryWriter out) {
        long perDay = perSecond * SECONDS_PER_DAY;
        date(Math.floorDiv(units, perDay), out);
        out.writeByte(' ');
        time(Math.floorMod(units, perDay), perSecond, digits, out);
    }

    private static void copy(BinaryReader in, BinaryWriter out) {
        int length = in.readLength();
        out.writeRaw(in.array(), in.skip(length), length);
    }

    private static void hex(BinaryReader in, BinaryWriter out) {
        int length = in.readLength();
        int from = in.skip(length);
        int at = out.reserve(2 * length);
        byte[] source = in.array();
        byte[] target = out.array();
        for (int i = 0; i < length; i++) {
            target[at + 2 * i] = HEX[(source[from + i] >> 4) & 15];
            target[at + 2 * i + 1] = HEX[source[from + i] & 15];
        }
    }

    private static void decimal(BinaryReader in, int scale, BinaryWriter out) {
        int length = in.readLength();
        int from = in.skip(length);
        if (length >= Long.BYTES || scale > MAX_LONG_DIGITS) {
            ascii(new BigDecimal(new BigInteger(in.array(), from, length), scale).toPlainString(), out);
            return;
        }
        long unscaled = signedLong(in.array(), from, length);
        if (unscaled < 0) {
            out.writeByte('-');
        }
        long unit = powerOfTen(scale);
        integer(Math.abs(unscaled) / unit, out);
        if (scale > 0) {
            out.writeByte('.');
            padded(Math.abs(unscaled) % unit, scale, out);
        }
    }

    private static long powerOfTen(int exponent) {
        long power = 1;
        for (int i = 0; i < exponent; i++) {
            power *= 10;
        }
        return power;
    }
}
