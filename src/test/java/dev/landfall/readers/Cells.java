package dev.landfall.readers;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One spelling for each value, which tells its type and loses nothing. The readers in other processes use it too, and
 * frames.py has the same in Python.
 */
public final class Cells {
    private static final HexFormat HEX = HexFormat.of();

    private Cells() {}

    public static String row(List<?> values) {
        return values.stream().map(Cells::text).collect(Collectors.joining(" "));
    }

    /** A struct is the list of its values. */
    static String text(Object value) {
        if (value instanceof Float || value instanceof Double) {
            return "real:" + HEX.toHexDigits(Double.doubleToLongBits(((Number) value).doubleValue()));
        } else if (value instanceof BigDecimal decimal) {
            return "decimal:" + decimal.toPlainString();
        } else if (value instanceof String text) {
            return "text:" + HEX.formatHex(text.getBytes(StandardCharsets.UTF_8));
        } else if (value instanceof byte[] bytes) {
            return "bytes:" + HEX.formatHex(bytes);
        } else if (value instanceof LocalDate date) {
            return "date:" + date.toEpochDay();
        } else if (value instanceof LocalTime time) {
            return "time:" + time.toNanoOfDay();
        } else if (value instanceof LocalDateTime local) {
            return "local:" + nanos(local.toInstant(ZoneOffset.UTC));
        } else if (value instanceof Instant instant) {
            return "instant:" + nanos(instant);
        } else if (value instanceof List<?> items) {
            return items.stream().map(Cells::text).collect(Collectors.joining(",", "[", "]"));
        } else if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> "[" + text(entry.getKey()) + "," + text(entry.getValue()) + "]")
                    .collect(Collectors.joining(",", "[", "]"));
        }
        return String.valueOf(value);
    }

    private static BigInteger nanos(Instant instant) {
        return BigInteger.valueOf(instant.getEpochSecond())
                .multiply(BigInteger.valueOf(1_000_000_000))
                .add(BigInteger.valueOf(instant.getNano()));
    }
}
