package dev.landfall.input.partition;

import dev.landfall.base.BadValueException;
import dev.landfall.row.value.NanoTimestamps;
import dev.landfall.table.PartitionValue;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a value as a wall-clock time for a partition folder. Only an instant is moved to the partition time zone. */
final class PartitionTime {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,30}(\\.\\d{1,30})?([eE][-+]?\\d{1,2})?");
    private static final int DATE_CHARS = 10;

    enum Unit {
        SECONDS(1),
        MILLIS(1000),
        MICROS(1_000_000),
        NANOS(1_000_000_000),
        DAYS(0);

        private final long perSecond;

        Unit(long perSecond) {
            this.perSecond = perSecond;
        }

        static Unit parse(String name) {
            return switch (name.trim().toLowerCase(Locale.ROOT)) {
                case "seconds", "s" -> SECONDS;
                case "millis", "milliseconds", "ms" -> MILLIS;
                case "micros", "microseconds", "us" -> MICROS;
                case "nanos", "nanoseconds", "ns" -> NANOS;
                case "days" -> DAYS;
                default ->
                    throw new IllegalArgumentException(
                            "'" + name + "' is no unit; use seconds, millis, micros, nanos or days");
            };
        }

        LocalDateTime toTime(long sinceEpoch, ZoneId zone) {
            try {
                return this == DAYS
                        ? LocalDate.ofEpochDay(sinceEpoch).atStartOfDay()
                        : LocalDateTime.ofInstant(Instant.ofEpochSecond(Math.floorDiv(sinceEpoch, perSecond)), zone);
            } catch (DateTimeException e) {
                throw new BadValueException(sinceEpoch + " is no time in the unit that partition.by gives for it");
            }
        }
    }

    private PartitionTime() {}

    /** The start of the time's ISO-8601 text, such as {@code 2025-01} for a month or {@code 2025-01-21-08} for an hour. */
    static String text(LocalDateTime time, PartitionValue.Transform transform) {
        if (time.getYear() < 0 || time.getYear() > 9999) {
            throw new BadValueException(
                    "the time is in the year " + time.getYear() + "; check the unit that partition.by gives for it");
        }
        String date = time.toLocalDate().toString();
        return switch (transform) {
            case YEAR -> date.substring(0, "2025".length());
            case MONTH -> date.substring(0, "2025-01".length());
            case HOUR -> date + (time.getHour() < 10 ? "-0" : "-") + time.getHour();
            default -> date;
        };
    }

    /** @param zeroIsFiller whether 1970-01-01 counts as no value, since sources fill the times of a deleted row with it */
    static @Nullable LocalDateTime of(ColumnValue found, @Nullable Unit unit, ZoneId zone, boolean zeroIsFiller) {
        Unit typeUnit = switch (found.type().kind()) {
            case DATE -> Unit.DAYS;
            case TIMESTAMP_MICROS, LOCAL_TIMESTAMP_MICROS -> Unit.MICROS;
            case TIMESTAMP_NANOS, LOCAL_TIMESTAMP_NANOS -> Unit.SECONDS;
            default -> null;
        };
        if (typeUnit != null) {
            long value = typeUnit == Unit.SECONDS
                    ? NanoTimestamps.read(found.value()).getEpochSecond()
                    : found.value().readLong();
            boolean local = found.type().kind().name().startsWith("LOCAL_");
            return value == 0 && zeroIsFiller ? null : typeUnit.toTime(value, local ? ZoneOffset.UTC : zone);
        }
        String text = found.text().trim();
        if (text.isEmpty()) {
            return null;
        }
        if (!NUMBER.matcher(text).matches()) {
            return parse(text, zone);
        }
        if (unit == null) {
            throw new BadValueException(text + " is a number, whose unit partition.by must give, as in"
                    + " day(<column>:seconds); the others are millis, micros, nanos and days");
        }
        BigDecimal number = new BigDecimal(text).setScale(0, RoundingMode.FLOOR);
        if (number.unscaledValue().bitLength() >= Long.SIZE) {
            throw new BadValueException(text + " is too large for a time");
        }
        return number.signum() == 0 && zeroIsFiller ? null : unit.toTime(number.longValue(), zone);
    }

    private static LocalDateTime parse(String text, ZoneId zone) {
        String iso = text.length() > DATE_CHARS && text.charAt(DATE_CHARS) == ' ' ? text.replaceFirst(" ", "T") : text;
        try {
            if (iso.indexOf('T') < 0 && iso.indexOf('t') < 0) {
                return LocalDate.parse(iso, DateTimeFormatter.ISO_DATE).atStartOfDay();
            }
            // ISO-8601 also allows an offset with no colon, which java.time does not read here.
            TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                    iso.replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2")
                            .replaceFirst("(:\\d\\d(\\.\\d+)?[+-]\\d\\d)$", "$1:00"),
                    ZonedDateTime::from,
                    LocalDateTime::from);
            return time instanceof ZonedDateTime zoned
                    ? zoned.withZoneSameInstant(zone).toLocalDateTime()
                    : (LocalDateTime) time;
        } catch (DateTimeException e) {
            throw new BadValueException(BadValueException.quote(text) + " is not a date, a timestamp or ISO-8601"
                    + " text such as 2025-01-21T08:30:00Z, so partition.by cannot use it as a time");
        }
    }
}
