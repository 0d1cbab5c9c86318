package dev.landfall.input.debezium;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses ISO-8601 times and timestamps. One with no offset is in UTC. Faults are {@link DateTimeException}s. */
final class IsoTimes {
    /** A negative time, or one of a day or more, as MySQL and PostgreSQL allow: its sign, its hours and the rest. */
    private static final Pattern SPAN = Pattern.compile("(-?)(\\d{2,6})(:[\\d:.]+)(?:Z|\\+00(?::00){0,2})?");

    private IsoTimes() {}

    static Instant instant(String text) {
        TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parse(text);
        return LocalDate.from(parsed).atTime(LocalTime.from(parsed)).toInstant(offset(parsed));
    }

    /** The nanoseconds since midnight in UTC, or those of a span such as {@code -838:59:59}. */
    static long nanosOfTime(String text) {
        Matcher span = SPAN.matcher(text);
        if (span.matches()) {
            long nanos = TimeUnit.HOURS.toNanos(Long.parseLong(span.group(2)))
                    + LocalTime.parse("00" + span.group(3)).toNanoOfDay();
            return span.group(1).isEmpty() ? nanos : -nanos;
        }
        TemporalAccessor parsed = DateTimeFormatter.ISO_TIME.parse(text);
        return OffsetTime.of(LocalTime.from(parsed), offset(parsed))
                .withOffsetSameInstant(ZoneOffset.UTC)
                .toLocalTime()
                .toNanoOfDay();
    }

    private static ZoneOffset offset(TemporalAccessor parsed) {
        return Objects.requireNonNullElse(parsed.query(TemporalQueries.offset()), ZoneOffset.UTC);
    }
}
