package dev.landfall.avro;

import dev.landfall.base.BadValueException;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Avro's dates and times, to and from ISO-8601. */
public enum TemporalType {
    DATE(1, "2024-02-29"),
    TIME_MILLIS(1_000, "13:45:00.123"),
    TIME_MICROS(1_000_000, "13:45:00.123456"),
    TIMESTAMP_MILLIS(1_000, "2024-02-29T13:45:00.123Z"),
    TIMESTAMP_MICROS(1_000_000, "2024-02-29T13:45:00.123456Z"),
    TIMESTAMP_NANOS(1_000_000_000, "2024-02-29T13:45:00.123456789Z"),
    LOCAL_TIMESTAMP_MILLIS(1_000, "2024-02-29T13:45:00.123"),
    LOCAL_TIMESTAMP_MICROS(1_000_000, "2024-02-29T13:45:00.123456"),
    LOCAL_TIMESTAMP_NANOS(1_000_000_000, "2024-02-29T13:45:00.123456789");

    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long SECONDS_PER_DAY = 86_400;
    private static final int DATE_CHARS = 10;

    private final long perSecond;
    private final String example;
    private final String avroName = name().toLowerCase(Locale.ROOT).replace('_', '-');

    TemporalType(long perSecond, String example) {
        this.perSecond = perSecond;
        this.example = example;
    }

    public static @Nullable TemporalType of(Schema schema) {
        for (TemporalType temporal : values()) {
            Schema.Type type = temporal == DATE || temporal == TIME_MILLIS ? Schema.Type.INT : Schema.Type.LONG;
            if (schema.getType() == type && temporal.avroName.equals(schema.getProp("logicalType"))) {
                return temporal;
            }
        }
        return null;
    }

    String describe() {
        return avroName + " such as \"" + example + "\"";
    }

    /** Null for a time outside the day. */
    public @Nullable String format(long value) {
        long seconds = Math.floorDiv(value, perSecond);
        int nanos = (int) (Math.floorMod(value, perSecond) * (NANOS_PER_SECOND / perSecond));
        return switch (this) {
            case DATE -> LocalDate.ofEpochDay(value).toString();
            case TIME_MILLIS, TIME_MICROS ->
                seconds < 0 || seconds >= SECONDS_PER_DAY
                        ? null
                        : DateTimeFormatter.ISO_LOCAL_TIME.format(
                                LocalTime.ofSecondOfDay(seconds).withNano(nanos));
            case TIMESTAMP_MILLIS, TIMESTAMP_MICROS, TIMESTAMP_NANOS ->
                Instant.ofEpochSecond(seconds, nanos).toString();
            default ->
                DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                        LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC));
        };
    }

    public long parse(String text) {
        boolean spaceForT = text.length() > DATE_CHARS && text.charAt(DATE_CHARS) == ' ';
        String iso = spaceForT ? text.replaceFirst(" ", "T") : text;
        try {
            return switch (this) {
                case DATE -> Math.toIntExact(LocalDate.parse(iso).toEpochDay());
                case TIME_MILLIS, TIME_MICROS ->
                    count(Instant.EPOCH.plusNanos(LocalTime.parse(text).toNanoOfDay()), text);
                case TIMESTAMP_MILLIS, TIMESTAMP_MICROS, TIMESTAMP_NANOS ->
                    count(OffsetDateTime.parse(iso).toInstant(), text);
                default -> count(LocalDateTime.parse(iso).toInstant(ZoneOffset.UTC), text);
            };
        } catch (DateTimeException e) {
            throw new BadValueException(
                    "expected " + describe() + (example.endsWith("Z") ? ", with Z or an offset" : "") + ", got "
                            + BadValueException.quote(text));
        } catch (ArithmeticException e) {
            throw new BadValueException(BadValueException.quote(text) + " is outside the range of " + avroName);
        }
    }

    private long count(Instant instant, String text) {
        long nanosPerUnit = NANOS_PER_SECOND / perSecond;
        if (instant.getNano() % nanosPerUnit != 0) {
            throw new BadValueException(BadValueException.quote(text) + " would have to be rounded to " + avroName);
        }
        return BigInteger.valueOf(instant.getEpochSecond())
                .multiply(BigInteger.valueOf(perSecond))
                .add(BigInteger.valueOf(instant.getNano() / nanosPerUnit))
                .longValueExact();
    }
}
