package dev.landfall.input.mapping;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.input.document.SchemaProperties;
import dev.landfall.row.value.ValueText;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.function.LongPredicate;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Maps dates, times and timestamps that come as numbers. Years run from 0000 to 9999.
 *
 * @param asText whether the column is named in {@code table.text.columns}, so that no value is out of range
 */
public record TemporalMappings(TypeOptions types, boolean asText) {
    public static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
    public static final long END_DAY = LocalDate.of(10_000, 1, 1).toEpochDay();
    public static final String YEARS = "the years 0000 to 9999";
    public static final String NANO_YEARS = "the years 1678 to 2261, which is all that a count of nanoseconds holds";
    public static final String NO_TIME_OF_DAY = "is not a time of day; set types.time=text to land it as it is";

    /** Each unit is its count per second. */
    public static final long MILLIS = 1000;

    public static final long MICROS = ValueText.MICROS_PER_SECOND;
    public static final long NANOS = ValueText.NANOS_PER_SECOND;
    public static final long NANOS_PER_MICRO = NANOS / MICROS;

    /** PostgreSQL's two infinite timestamps, as its JDBC driver passes them on in any unit. */
    private static final long INFINITY = 9_223_372_036_825_200_000L;

    private static final long NEGATIVE_INFINITY = -9_223_372_036_832_400_000L;
    private static final LongPredicate NEVER = value -> false;

    @FunctionalInterface
    private interface NumberPrinter {
        void print(long value, BinaryWriter out);
    }

    public static boolean isInRange(long epochMillis) {
        long day = Math.floorDiv(epochMillis, MILLIS * ValueText.SECONDS_PER_DAY);
        return day >= FIRST_DAY && day < END_DAY;
    }

    /** Null unless the type is one of Avro's or Connect's dates and times. */
    @Nullable
    ColumnMapping map(Schema schema) {
        ColumnMapping logical = byName(SchemaProperties.logicalType(schema), schema.getType());
        return logical != null ? logical : byName(SchemaProperties.name(schema), schema.getType());
    }

    private @Nullable ColumnMapping byName(String name, Schema.Type type) {
        if (type == Schema.Type.INT) {
            return switch (name) {
                case "date", "org.apache.kafka.connect.data.Date" -> date(NEVER);
                case "time-millis", "org.apache.kafka.connect.data.Time" -> time(MILLIS);
                default -> null;
            };
        }
        return switch (type == Schema.Type.LONG ? name : "") {
            case "time-micros" -> time(MICROS);
            case "time-nanos" -> time(NANOS);
            case "timestamp-millis", "org.apache.kafka.connect.data.Timestamp" ->
                timestamp(ColumnKind.TIMESTAMP_MICROS, MILLIS, NEVER);
            case "timestamp-micros" -> timestamp(ColumnKind.TIMESTAMP_MICROS, MICROS, NEVER);
            case "timestamp-nanos" -> timestamp(ColumnKind.TIMESTAMP_NANOS, NANOS, NEVER);
            case "local-timestamp-millis" -> localTimestamp(MILLIS, NEVER);
            case "local-timestamp-micros" -> localTimestamp(MICROS, NEVER);
            case "local-timestamp-nanos" -> localTimestamp(NANOS, NEVER);
            default -> null;
        };
    }

    /** @param infinite the producer's values for infinity, which only a text column can hold */
    public ColumnMapping date(LongPredicate infinite) {
        NumberPrinter text = orInfinity(infinite, ValueText::date);
        return asText
                ? ColumnMapping.printed((in, out) -> text.print(in.readInt(), out))
                : new ColumnMapping(
                        ColumnType.of(ColumnKind.DATE),
                        context -> requireWithin(
                                context.in.readInt(), FIRST_DAY, END_DAY - 1, text, "is outside " + YEARS));
    }

    public ColumnMapping time(long perSecond) {
        NumberPrinter text = (value, out) -> ValueText.time(value, perSecond, perSecond == NANOS ? 9 : 6, out);
        if (asText) {
            return printed(text);
        }
        ColumnKind kind = types.counted(perSecond == NANOS ? ColumnKind.TIME_NANOS : ColumnKind.TIME_MICROS);
        long max = types.landsAsText(kind) ? Long.MAX_VALUE : perSecond * ValueText.SECONDS_PER_DAY - 1;
        long min = types.landsAsText(kind) ? Long.MIN_VALUE : 0;
        return column(kind, context -> {
            int from = context.in.position();
            long value = perSecond == MILLIS ? context.in.readInt() : context.in.readLong();
            requireWithin(value, min, max, text, NO_TIME_OF_DAY);
            rescale(value, perSecond, kind, from, context);
        });
    }

    /** A date and a time with no zone. */
    public ColumnMapping localTimestamp(long perSecond, LongPredicate infinite) {
        return timestamp(
                perSecond == NANOS ? ColumnKind.LOCAL_TIMESTAMP_NANOS : ColumnKind.LOCAL_TIMESTAMP_MICROS,
                perSecond,
                infinite);
    }

    private ColumnMapping timestamp(ColumnKind source, long perSecond, LongPredicate infinite) {
        NumberPrinter text = orInfinity(
                infinite.or(value -> value == INFINITY || value == NEGATIVE_INFINITY),
                (value, out) -> ValueText.timestamp(value, perSecond, perSecond == NANOS ? 9 : 6, out));
        ColumnKind kind = types.counted(source);
        if (asText || types.landsAsText(kind)) {
            return printed(text);
        }
        long perDay = perSecond * ValueText.SECONDS_PER_DAY;
        long min = perSecond == NANOS ? NEGATIVE_INFINITY + 1 : FIRST_DAY * perDay;
        long max = perSecond == NANOS ? INFINITY - 1 : END_DAY * perDay - 1;
        String outside = "is outside " + (perSecond == NANOS ? NANO_YEARS + "; set types.nanos=text" : YEARS);
        return column(kind, context -> {
            int from = context.in.position();
            long value = context.in.readLong();
            requireWithin(value, min, max, text, outside);
            rescale(value, perSecond, kind, from, context);
        });
    }

    /** A column of this kind, or of its text if the {@code types.*} settings ask for that. */
    public ColumnMapping column(ColumnKind kind, ColumnMapping.Copier copier) {
        ColumnMapping typed = new ColumnMapping(ColumnType.of(kind), copier);
        return types.landsAsText(kind) ? typed.asText(ColumnKind.STRING) : typed;
    }

    private static NumberPrinter orInfinity(LongPredicate infinite, NumberPrinter finite) {
        return (value, out) -> {
            if (infinite.test(value)) {
                ValueText.ascii(value > 0 ? "infinity" : "-infinity", out);
            } else {
                finite.print(value, out);
            }
        };
    }

    private static ColumnMapping printed(NumberPrinter text) {
        return ColumnMapping.printed((in, out) -> text.print(in.readLong(), out));
    }

    private static void requireWithin(long value, long min, long max, NumberPrinter text, String outside) {
        if (value < min || value > max) {
            BinaryWriter shown = new BinaryWriter();
            text.print(value, shown);
            throw ColumnMapping.doesNotFit(new String(shown.toByteArray(), StandardCharsets.US_ASCII), outside);
        }
    }

    /** Replaces the value that was read since {@code from}, if its column counts in another unit. */
    private static void rescale(long value, long perSecond, ColumnKind kind, int from, CopyContext context) {
        if (perSecond == MILLIS) {
            context.replace(from).writeLong(value * (MICROS / MILLIS));
        } else if (perSecond == NANOS && !kind.isNanos()) {
            context.valuesCut += value % NANOS_PER_MICRO == 0 ? 0 : 1;
            // A negative time rounds to zero and a timestamp rounds down: both drop the last three digits of their
            // text.
            context.replace(from)
                    .writeLong(kind.isTimeOfDay() ? value / NANOS_PER_MICRO : Math.floorDiv(value, NANOS_PER_MICRO));
        }
    }
}
