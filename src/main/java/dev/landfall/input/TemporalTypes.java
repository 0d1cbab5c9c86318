package dev.landfall.input;

import dev.landfall.avro.BadValueException;
import dev.landfall.avro.BinaryReader;
import dev.landfall.avro.BinaryWriter;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Kind;
import dev.landfall.table.ValueText;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Maps the dates, times and timestamps of Avro, Connect and Debezium. Years run from 0000 to 9999. */
record TemporalTypes(boolean asText, boolean zonedNanos) {
    private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
    private static final long END_DAY = LocalDate.of(10_000, 1, 1).toEpochDay();
    private static final String YEARS = "the years 0000 to 9999";
    private static final String NANO_YEARS = "the years 1678 to 2261, which is all that nanoseconds can count";
    private static final long MILLIS = 1000;
    private static final long MICROS = ValueText.MICROS_PER_SECOND;
    private static final long NANOS = ValueText.NANOS_PER_SECOND;

    /** PostgreSQL's two infinities, as its driver and Debezium pass them on in any unit. */
    private static final long INFINITY = 9_223_372_036_825_200_000L;

    private static final long NEGATIVE_INFINITY = -9_223_372_036_832_400_000L;

    /** Debezium's structs of parts, each with the type of text that holds the same. */
    private static final Map<String, String> STRUCTURED = Map.of(
            "io.debezium.time.StructuredDate", "io.debezium.time.IsoDate",
            "io.debezium.time.StructuredTime", "io.debezium.time.IsoTime",
            "io.debezium.time.StructuredTimestamp", "io.debezium.time.IsoTimestamp",
            "io.debezium.time.StructuredZonedTime", "io.debezium.time.ZonedTime",
            "io.debezium.time.StructuredZonedTimestamp", "io.debezium.time.ZonedTimestamp");

    static boolean isInRange(long epochMillis) {
        long day = Math.floorDiv(epochMillis, MILLIS * ValueText.SECONDS_PER_DAY);
        return day >= FIRST_DAY && day < END_DAY;
    }

    /** Null if the type is none of these. */
    @Nullable
    Mapped map(Schema schema) {
        return switch (schema.getType()) {
            case INT, LONG -> {
                Mapped logical = number(Hints.logicalType(schema), schema.getType());
                yield logical != null ? logical : number(Hints.name(schema), schema.getType());
            }
            case STRING -> asText ? null : text(schema, Hints.name(schema), BinaryReader::readString);
            case RECORD -> structured(schema);
            default -> null;
        };
    }

    private @Nullable Mapped number(String name, Schema.Type type) {
        if (type == Schema.Type.INT) {
            return switch (name) {
                case "date", "org.apache.kafka.connect.data.Date", "io.debezium.time.Date" -> date();
                case "time-millis", "org.apache.kafka.connect.data.Time", "io.debezium.time.Time" -> time(MILLIS);
                default -> null;
            };
        }
        return switch (name) {
            case "time-micros", "io.debezium.time.MicroTime" -> time(MICROS);
            case "time-nanos", "io.debezium.time.NanoTime" -> time(NANOS);
            case "timestamp-millis", "org.apache.kafka.connect.data.Timestamp" ->
                timestamp(Kind.TIMESTAMP_MICROS, MILLIS);
            case "timestamp-micros" -> timestamp(Kind.TIMESTAMP_MICROS, MICROS);
            case "timestamp-nanos" -> timestamp(Kind.TIMESTAMP_NANOS, NANOS);
            case "local-timestamp-millis", "io.debezium.time.Timestamp" ->
                timestamp(Kind.LOCAL_TIMESTAMP_MICROS, MILLIS);
            case "local-timestamp-micros", "io.debezium.time.MicroTimestamp" ->
                timestamp(Kind.LOCAL_TIMESTAMP_MICROS, MICROS);
            case "local-timestamp-nanos", "io.debezium.time.NanoTimestamp" ->
                timestamp(Kind.LOCAL_TIMESTAMP_NANOS, NANOS);
            default -> null;
        };
    }

    @FunctionalInterface
    private interface NumberText {
        void print(long value, BinaryWriter out);
    }

    private Mapped date() {
        return bounded(Kind.DATE, FIRST_DAY, END_DAY - 1, 1, ValueText::date, "is outside " + YEARS);
    }

    private Mapped time(long perSecond) {
        return bounded(
                perSecond == NANOS ? Kind.TIME_NANOS : Kind.TIME_MICROS,
                0,
                perSecond * ValueText.SECONDS_PER_DAY - 1,
                perSecond == MILLIS ? MILLIS : 1,
                (value, out) -> ValueText.time(value, perSecond, perSecond == NANOS ? 9 : 6, out),
                "is not a time of day");
    }

    private Mapped timestamp(Kind kind, long perSecond) {
        long perDay = perSecond * ValueText.SECONDS_PER_DAY;
        NumberText text = (value, out) -> {
            if (value == INFINITY || value == NEGATIVE_INFINITY) {
                ValueText.ascii(value > 0 ? "infinity" : "-infinity", out);
            } else {
                ValueText.timestamp(value, perSecond, perSecond == NANOS ? 9 : 6, out);
            }
        };
        return bounded(
                kind,
                perSecond == NANOS ? NEGATIVE_INFINITY + 1 : FIRST_DAY * perDay,
                perSecond == NANOS ? INFINITY - 1 : END_DAY * perDay - 1,
                perSecond == MILLIS ? MILLIS : 1,
                text,
                perSecond == NANOS ? "is outside " + NANO_YEARS : "is outside " + YEARS);
    }

    private Mapped bounded(Kind kind, long min, long max, long factor, NumberText text, String outside) {
        if (asText) {
            return Mapped.printed((in, out) -> text.print(kind == Kind.DATE ? in.readInt() : in.readLong(), out));
        }
        return new Mapped(ColumnType.of(kind), state -> {
            int from = state.in.position();
            long value = kind == Kind.DATE ? state.in.readInt() : state.in.readLong();
            if (value < min || value > max) {
                BinaryWriter shown = new BinaryWriter();
                text.print(value, shown);
                throw Leaves.doesNotFit(new String(shown.toByteArray(), StandardCharsets.US_ASCII), outside);
            }
            if (factor != 1) {
                state.replace(from).writeLong(value * factor);
            }
        });
    }

    private @Nullable Mapped structured(Schema record) {
        String asIso = STRUCTURED.get(Hints.name(record));
        Function<BinaryReader, String> reader = in -> StructuredTime.read(record, in);
        if (asIso != null && asText) {
            return Mapped.printed((in, out) -> out.writeRaw(reader.apply(in).getBytes(StandardCharsets.UTF_8)));
        }
        return asIso == null ? null : text(record, asIso, reader);
    }

    private @Nullable Mapped text(Schema schema, String name, Function<BinaryReader, String> reader) {
        Integer digits = Hints.number(schema, Hints.DECLARED_SCALE);
        Integer length = Hints.number(schema, Hints.DECLARED_LENGTH);
        // Oracle and MySQL declare the digits as the length. The others' lengths count every character.
        digits = digits == null && length != null && length <= 9 ? length : digits;
        boolean nanos = digits == null ? zonedNanos : digits > 6;
        long perSecond = nanos ? NANOS : MICROS;
        return switch (name) {
            case "io.debezium.time.ZonedTimestamp" ->
                parsed(reader, nanos ? Kind.TIMESTAMP_NANOS : Kind.TIMESTAMP_MICROS, text -> instant(text, perSecond));
            case "io.debezium.time.IsoTimestamp" ->
                parsed(
                        reader,
                        nanos ? Kind.LOCAL_TIMESTAMP_NANOS : Kind.LOCAL_TIMESTAMP_MICROS,
                        text -> instant(text, perSecond));
            case "io.debezium.time.ZonedTime", "io.debezium.time.IsoTime" ->
                parsed(reader, nanos ? Kind.TIME_NANOS : Kind.TIME_MICROS, text -> timeOfDay(text, perSecond));
            case "io.debezium.time.IsoDate" -> parsed(reader, Kind.DATE, TemporalTypes::day);
            default -> null;
        };
    }

    private static Mapped parsed(Function<BinaryReader, String> reader, Kind kind, ToLongFunction<String> parser) {
        return new Mapped(ColumnType.of(kind), state -> {
            int from = state.in.position();
            String text = reader.apply(state.in);
            try {
                long value = parser.applyAsLong(text);
                state.replace(from).writeLong(value);
            } catch (DateTimeException | ArithmeticException e) {
                throw Leaves.doesNotFit(
                        text, "is no ISO-8601 " + kind.dfmName() + " within " + (kind.isNanos() ? NANO_YEARS : YEARS));
            }
        });
    }

    private static long day(String text) {
        return checkedDay(LocalDate.parse(text, DateTimeFormatter.ISO_DATE).toEpochDay());
    }

    private static long checkedDay(long epochDay) {
        if (epochDay < FIRST_DAY || epochDay >= END_DAY) {
            throw new DateTimeException("out of range");
        }
        return epochDay;
    }

    private static long instant(String text, long perSecond) {
        TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parse(text);
        Instant instant = LocalDate.from(parsed).atTime(LocalTime.from(parsed)).toInstant(offset(parsed));
        checkedDay(Math.floorDiv(instant.getEpochSecond(), ValueText.SECONDS_PER_DAY));
        return Math.addExact(
                Math.multiplyExact(instant.getEpochSecond(), perSecond), fraction(instant.getNano(), perSecond, text));
    }

    private static long timeOfDay(String text, long perSecond) {
        TemporalAccessor parsed = DateTimeFormatter.ISO_TIME.parse(text);
        LocalTime utc = OffsetTime.of(LocalTime.from(parsed), offset(parsed))
                .withOffsetSameInstant(ZoneOffset.UTC)
                .toLocalTime();
        return utc.toSecondOfDay() * perSecond + fraction(utc.getNano(), perSecond, text);
    }

    private static ZoneOffset offset(TemporalAccessor parsed) {
        return Objects.requireNonNullElse(parsed.query(TemporalQueries.offset()), ZoneOffset.UTC);
    }

    private static long fraction(int nanos, long perSecond, String text) {
        if (nanos % (NANOS / perSecond) != 0) {
            throw new BadValueException(
                    BadValueException.quote(text) + " has more than six digits of a second. Let"
                            + " Debezium declare them (column.propagate.source.type), or name the column in table.text.columns");
        }
        return nanos / (NANOS / perSecond);
    }
}
