package dev.landfall.row.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.table.ColumnType;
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
    private static final int DATE_CHARS = "2023-11-14".length();
    private static final int CLOCK_CHARS = "22:13:20.".length();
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
            case TIMESTAMP_MICROS, LOCAL_TIMESTAMP_MICROS ->
                (in, out) -> timestamp(in.readLong(), perSecond, digits, out);
            case TIMESTAMP_NANOS, LOCAL_TIMESTAMP_NANOS -> NanoTimestamps::print;
            case STRUCT, LIST, MAP, UNION -> JsonPrinter.of(type.required());
        };
    }

    /** Reads a value that is not null, and gives its text. */
    public static String string(ColumnType type, BinaryReader in) {
        BinaryWriter text = new BinaryWriter(32);
        of(type).print(in, text);
        return new String(text.array(), 0, text.size(), StandardCharsets.UTF_8);
    }

    public static void ascii(String text, BinaryWriter out) {
        int at = out.reserve(text.length());
        byte[] bytes = out.array();
        for (int i = 0; i < text.length(); i++) {
            bytes[at + i] = (byte) text.charAt(i);
        }
    }

    static void integer(long value, BinaryWriter out) {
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
        int at = out.reserve(DATE_CHARS);
        byte[] bytes = out.array();
        twoDigits(date.getYear() / 100, bytes, at);
        twoDigits(date.getYear() % 100, bytes, at + 2);
        bytes[at + 4] = '-';
        twoDigits(date.getMonthValue(), bytes, at + 5);
        bytes[at + 7] = '-';
        twoDigits(date.getDayOfMonth(), bytes, at + 8);
    }

    private static void twoDigits(int value, byte[] bytes, int at) {
        bytes[at] = (byte) ('0' + value / 10);
        bytes[at + 1] = (byte) ('0' + value % 10);
    }

    /** Writes a time of day, or a longer or negative span such as {@code -838:59:59.000000}. */
    public static void time(long units, long perSecond, int digits, BinaryWriter out) {
        if (units < 0) {
            out.writeByte('-');
        }
        long seconds = Math.abs(units / perSecond);
        if (seconds >= 100 * 3600) {
            integer(seconds / (100 * 3600), out);
        }
        int rest = (int) (seconds % (100 * 3600));
        int at = out.reserve(CLOCK_CHARS + digits);
        byte[] bytes = out.array();
        twoDigits(rest / 3600, bytes, at);
        bytes[at + 2] = ':';
        twoDigits(rest / 60 % 60, bytes, at + 3);
        bytes[at + 5] = ':';
        twoDigits(rest % 60, bytes, at + 6);
        bytes[at + 8] = '.';
        int fraction = (int) Math.abs(units % perSecond) * (perSecond < MICROS_PER_SECOND ? 1000 : 1);
        for (int i = CLOCK_CHARS + digits - 1; i >= CLOCK_CHARS; i--) {
            bytes[at + i] = (byte) ('0' + fraction % 10);
            fraction /= 10;
        }
    }

    public static void timestamp(long units, long perSecond, int digits, BinaryWriter out) {
        long perDay = perSecond * SECONDS_PER_DAY;
        date(Math.floorDiv(units, perDay), out);
        out.writeByte(' ');
        time(Math.floorMod(units, perDay), perSecond, digits, out);
    }

    private static void copy(BinaryReader in, BinaryWriter out) {
        int length = in.readLength();
        out.writeSliced(in.array(), in.skip(length), length);
    }

    private static void hex(BinaryReader in, BinaryWriter out) {
        for (int left = in.readLength(); left > 0; left -= BinaryWriter.SLICE_BYTES) {
            hexSlice(in, Math.min(left, BinaryWriter.SLICE_BYTES), out);
            out.drainIfFull();
        }
    }

    private static void hexSlice(BinaryReader in, int length, BinaryWriter out) {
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
