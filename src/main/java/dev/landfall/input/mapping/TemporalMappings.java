package dev.landfall.input.mapping;

import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.input.debezium.IsoTimes;
import dev.landfall.input.debezium.StructuredTime;
import dev.landfall.input.document.SchemaProperties;
import dev.landfall.row.value.NanoTimestamps;
import dev.landfall.row.value.ValueText;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Maps the dates, times and timestamps of Avro, Connect and Debezium. Years run from 0000 to 9999. */
public record TemporalMappings(TypeOptions types, boolean asText, boolean zonedNanos) {
    private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
    private static final long END_DAY = LocalDate.of(10_000, 1, 1).toEpochDay();
    private static final String YEARS = "the years 0000 to 9999";
    private static final String NANO_YEARS = "the years 1678 to 2261, which is all that a count of nanoseconds holds";
    private static final String NO_TIME_OF_DAY = "is not a time of day; set types.time=text to land it as it is";

    private static final long MILLIS = 1000;
    private static final long MICROS = ValueText.MICROS_PER_SECOND;
    private static final long NANOS = ValueText.NANOS_PER_SECOND;
    private static final long NANOS_PER_MICRO = NANOS / MICROS;

    /** PostgreSQL's two infinities, as its driver and Debezium pass them on in any unit. */
    private static final long INFINITY = 9_223_372_036_825_200_000L;

    private static final long NEGATIVE_INFINITY = -9_223_372_036_832_400_000L;

    /** Those of a date, as Debezium sends them. */
    private static final long INFINITE_DAY = 2_146_033_979;

    private static final long NEGATIVE_INFINITE_DAY = -2_147_472_691;

    /** Debezium's structs of parts, each with the type of text that holds the same. */
    private static final Map<String, String> STRUCTURED = Map.of(
            "io.debezium.time.StructuredDate", "io.debezium.time.IsoDate",
            "io.debezium.time.StructuredTime", "io.debezium.time.IsoTime",
            "io.debezium.time.StructuredTimestamp", "io.debezium.time.IsoTimestamp",
            "io.debezium.time.StructuredZonedTime", "io.debezium.time.ZonedTime",
            "io.debezium.time.StructuredZonedTimestamp", "io.debezium.time.ZonedTimestamp");

    public static boolean isInRange(long epochMillis) {
        long day = Math.floorDiv(epochMillis, MILLIS * ValueText.SECONDS_PER_DAY);
        return day >= FIRST_DAY && day < END_DAY;
    }

    /** Null if the type is none of these. */
    @Nullable
    ColumnMapping map(Schema schema) {
        return switch (schema.getType()) {
            case INT, LONG -> {
                ColumnMapping logical = number(SchemaProperties.logicalType(schema), schema.getType());
                yield logical != null ? logical : number(SchemaProperties.name(schema), schema.getType());
            }
            case STRING -> asText ? null : text(schema, SchemaProperties.name(schema), BinaryReader::readString);
            case RECORD -> structured(schema);
            default -> null;
        };
    }

    private @Nullable ColumnMapping number(String name, Schema.Type type) {
        if (type == Schema.Type.INT) {
            return switch (name) {
                case "date", "org.apache.kafka.connect.data.Date", "io.debezium.time.Date" -> date(name);
                case "time-millis", "org.apache.kafka.connect.data.Time", "io.debezium.time.Time" -> time(MILLIS);
                default -> null;
            };
        }
        return switch (name) {
            case "time-micros", "io.debezium.time.MicroTime" -> time(MICROS);
            case "time-nanos", "io.debezium.time.NanoTime" -> time(NANOS);
            case "timestamp-millis", "org.apache.kafka.connect.data.Timestamp" ->
                timestamp(name, ColumnKind.TIMESTAMP_MICROS, MILLIS);
            case "timestamp-micros" -> timestamp(name, ColumnKind.TIMESTAMP_MICROS, MICROS);
            case "timestamp-nanos" -> timestamp(name, ColumnKind.TIMESTAMP_NANOS, NANOS);
            case "local-timestamp-millis", "io.debezium.time.Timestamp" ->
                timestamp(name, ColumnKind.LOCAL_TIMESTAMP_MICROS, MILLIS);
            case "local-timestamp-micros", "io.debezium.time.MicroTimestamp" ->
                timestamp(name, ColumnKind.LOCAL_TIMESTAMP_MICROS, MICROS);
            case "local-timestamp-nanos", "io.debezium.time.NanoTimestamp" ->
                timestamp(name, ColumnKind.LOCAL_TIMESTAMP_NANOS, NANOS);
            default -> null;
        };
    }

    @FunctionalInterface
    private interface NumberText {
        void print(long value, BinaryWriter out);
    }

    private ColumnMapping date(String name) {
        NumberText text = (value, out) -> {
            if (isDebeziums(name) && (value == INFINITE_DAY || value == NEGATIVE_INFINITE_DAY)) {
                printInfinity(value, out);
            } else {
                ValueText.date(value, out);
            }
        };
        return asText
                ? ColumnMapping.printed((in, out) -> text.print(in.readInt(), out))
                : new ColumnMapping(
                        ColumnType.of(ColumnKind.DATE),
                        state ->
                                requireWithin(state.in.readInt(), FIRST_DAY, END_DAY - 1, text, "is outside " + YEARS));
    }

    private static boolean isDebeziums(String name) {
        return name.startsWith("io.debezium.");
    }

    private static void printInfinity(long sign, BinaryWriter out) {
        ValueText.ascii(sign > 0 ? "infinity" : "-infinity", out);
    }

    private ColumnMapping time(long perSecond) {
        NumberText text = (value, out) -> ValueText.time(value, perSecond, perSecond == NANOS ? 9 : 6, out);
        if (asText) {
            return printed(text);
        }
        ColumnKind kind = types.counted(perSecond == NANOS ? ColumnKind.TIME_NANOS : ColumnKind.TIME_MICROS);
        long max = types.landsAsText(kind) ? Long.MAX_VALUE : perSecond * ValueText.SECONDS_PER_DAY - 1;
        long min = types.landsAsText(kind) ? Long.MIN_VALUE : 0;
        return column(kind, state -> {
            int from = state.in.position();
            long value = perSecond == MILLIS ? state.in.readInt() : state.in.readLong();
            requireWithin(value, min, max, text, NO_TIME_OF_DAY);
            rescale(value, perSecond, kind, from, state);
        });
    }

    private ColumnMapping timestamp(String name, ColumnKind source, long perSecond) {
        NumberText text = (value, out) -> {
            if (value == INFINITY
                    || value == NEGATIVE_INFINITY
                    || (isDebeziums(name) && (value == Long.MAX_VALUE || value == Long.MIN_VALUE))) {
                printInfinity(value, out);
            } else {
                ValueText.timestamp(value, perSecond, perSecond == NANOS ? 9 : 6, out);
            }
        };
        ColumnKind kind = types.counted(source);
        if (asText || types.landsAsText(kind)) {
            return printed(text);
        }
        long perDay = perSecond * ValueText.SECONDS_PER_DAY;
        long min = perSecond == NANOS ? NEGATIVE_INFINITY + 1 : FIRST_DAY * perDay;
        long max = perSecond == NANOS ? INFINITY - 1 : END_DAY * perDay - 1;
        String outside = "is outside " + (perSecond == NANOS ? NANO_YEARS + "; set types.nanos=text" : YEARS);
        return column(kind, state -> {
            int from = state.in.position();
            long value = state.in.readLong();
            requireWithin(value, min, max, text, outside);
            rescale(value, perSecond, kind, from, state);
        });
    }

    private static ColumnMapping printed(NumberText text) {
        return ColumnMapping.printed((in, out) -> text.print(in.readLong(), out));
    }

    private ColumnMapping column(ColumnKind kind, ColumnMapping.Copier copier) {
        ColumnMapping typed = new ColumnMapping(ColumnType.of(kind), copier);
        return types.landsAsText(kind) ? typed.asText(ColumnKind.STRING) : typed;
    }

    private static void requireWithin(long value, long min, long max, NumberText text, String outside) {
        if (value < min || value > max) {
            BinaryWriter shown = new BinaryWriter();
            text.print(value, shown);
            throw PrimitiveMappings.doesNotFit(new String(shown.toByteArray(), StandardCharsets.US_ASCII), outside);
        }
    }

    /** Replaces the value that was read since {@code from}, if its column counts in another unit. */
    private static void rescale(long value, long perSecond, ColumnKind kind, int from, CopyContext state) {
        if (perSecond == MILLIS) {
            state.replace(from).writeLong(value * (MICROS / MILLIS));
        } else if (perSecond == NANOS && !kind.isNanos()) {
            state.valuesCut += value % NANOS_PER_MICRO == 0 ? 0 : 1;
            // Either way, the text of the result is that of the value without its last three digits.
            state.replace(from)
                    .writeLong(kind.isTimeOfDay() ? value / NANOS_PER_MICRO : Math.floorDiv(value, NANOS_PER_MICRO));
        }
    }

    private @Nullable ColumnMapping structured(Schema record) {
        if (!asText && types.time() == TypeOptions.Time.TEXT && StructuredTime.isTimeAsDuration(record)) {
            return text(record, "io.debezium.time.IsoTime", in -> StructuredTime.readDuration(record, in));
        }
        String asIso = STRUCTURED.get(SchemaProperties.name(record));
        Function<BinaryReader, String> reader = in -> StructuredTime.read(record, in);
        if (asIso != null && asText) {
            return ColumnMapping.printed(
                    (in, out) -> out.writeRaw(reader.apply(in).getBytes(StandardCharsets.UTF_8)));
        }
        return asIso == null ? null : text(record, asIso, reader);
    }

    private @Nullable ColumnMapping text(Schema schema, String name, Function<BinaryReader, String> reader) {
        ColumnKind widest = switch (name) {
            case "io.debezium.time.ZonedTimestamp" -> ColumnKind.TIMESTAMP_NANOS;
            case "io.debezium.time.IsoTimestamp" -> ColumnKind.LOCAL_TIMESTAMP_NANOS;
            case "io.debezium.time.ZonedTime", "io.debezium.time.IsoTime" -> ColumnKind.TIME_NANOS;
            case "io.debezium.time.IsoDate" -> ColumnKind.DATE;
            default -> null;
        };
        if (widest == null) {
            return null;
        }
        Integer digits = SchemaProperties.declaredDigits(schema);
        boolean nanos = digits == null ? zonedNanos : digits > 6;
        ColumnKind kind = nanos ? types.counted(widest) : widest.inMicros();
        return column(kind, state -> {
            int from = state.in.position();
            String text = reader.apply(state.in);
            try {
                writeParsed(text, kind, state.replace(from), state);
            } catch (DateTimeException e) {
                throw PrimitiveMappings.doesNotFit(text, "is no ISO-8601 " + kind.dfmName() + " within " + YEARS);
            }
        });
    }

    private void writeParsed(String text, ColumnKind kind, BinaryWriter out, CopyContext state) {
        if (kind == ColumnKind.DATE) {
            out.writeLong(
                    checkedDay(LocalDate.parse(text, DateTimeFormatter.ISO_DATE).toEpochDay()));
        } else if (kind.isTimeOfDay()) {
            long nanos = IsoTimes.nanosOfTime(text);
            if (!types.landsAsText(kind) && (nanos < 0 || nanos >= NANOS * ValueText.SECONDS_PER_DAY)) {
                throw PrimitiveMappings.doesNotFit(text, NO_TIME_OF_DAY);
            }
            out.writeLong(kind.isNanos() ? nanos : micros(nanos, text, state));
        } else {
            Instant instant = IsoTimes.instant(text);
            checkedDay(Math.floorDiv(instant.getEpochSecond(), ValueText.SECONDS_PER_DAY));
            if (!kind.isNanos()) {
                out.writeLong(instant.getEpochSecond() * MICROS + micros(instant.getNano(), text, state));
            } else if (!types.parquet() || types.landsAsText(kind) || NanoTimestamps.fitsLong(instant)) {
                NanoTimestamps.write(instant, out);
            } else {
                throw PrimitiveMappings.doesNotFit(
                        text, "is outside " + NANO_YEARS + " in Parquet; set types.nanos=micros or text");
            }
        }
    }

    private static long checkedDay(long epochDay) {
        if (epochDay < FIRST_DAY || epochDay >= END_DAY) {
            throw new DateTimeException("out of range");
        }
        return epochDay;
    }

    private long micros(long nanos, String text, CopyContext state) {
        if (nanos % NANOS_PER_MICRO != 0) {
            if (types.nanos() != TypeOptions.Nanos.MICROS) {
                throw new BadValueException(
                        BadValueException.quote(text) + " has more than six digits of a second. Let"
                                + " Debezium declare them (column.propagate.source.type), or name the column in table.text.columns");
            }
            state.valuesCut++;
        }
        return nanos / NANOS_PER_MICRO;
    }
}
