package dev.landfall.input.debezium;

import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.input.document.SchemaProperties;
import dev.landfall.input.mapping.ColumnMapping;
import dev.landfall.input.mapping.CopyContext;
import dev.landfall.input.mapping.TemporalMappings;
import dev.landfall.input.mapping.TypeOptions;
import dev.landfall.row.value.NanoTimestamps;
import dev.landfall.row.value.ValueText;
import dev.landfall.table.ColumnKind;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Maps the dates and times that Debezium sends as ISO-8601 text, or as a struct of their parts. */
record TextTimeMappings(TemporalMappings times, boolean nanosByDefault) {
    private static final String ISO_TIME = "io.debezium.time.IsoTime";

    /** Debezium's structs, each with the type of text that holds the same. */
    private static final Map<String, String> STRUCTURED = Map.of(
            "io.debezium.time.StructuredDate", "io.debezium.time.IsoDate",
            "io.debezium.time.StructuredTime", ISO_TIME,
            "io.debezium.time.StructuredTimestamp", "io.debezium.time.IsoTimestamp",
            "io.debezium.time.StructuredZonedTime", "io.debezium.time.ZonedTime",
            "io.debezium.time.StructuredZonedTimestamp", "io.debezium.time.ZonedTimestamp");

    /** Null if the type is none of these. */
    @Nullable
    ColumnMapping map(Schema schema) {
        if (schema.getType() == Schema.Type.STRING && !times.asText()) {
            return parsed(schema, SchemaProperties.name(schema), BinaryReader::readString);
        }
        return schema.getType() == Schema.Type.RECORD ? structured(schema) : null;
    }

    private @Nullable ColumnMapping structured(Schema record) {
        if (!times.asText()
                && times.types().time() == TypeOptions.Time.TEXT
                && StructuredTime.isTimeAsDuration(record)) {
            return parsed(record, ISO_TIME, in -> StructuredTime.readDuration(record, in));
        }
        String asIso = STRUCTURED.get(SchemaProperties.name(record));
        Function<BinaryReader, String> reader = in -> StructuredTime.read(record, in);
        if (asIso != null && times.asText()) {
            return ColumnMapping.printed(
                    (in, out) -> out.writeRaw(reader.apply(in).getBytes(StandardCharsets.UTF_8)));
        }
        return asIso == null ? null : parsed(record, asIso, reader);
    }

    private @Nullable ColumnMapping parsed(Schema schema, String name, Function<BinaryReader, String> reader) {
        ColumnKind widest = switch (name) {
            case "io.debezium.time.ZonedTimestamp" -> ColumnKind.TIMESTAMP_NANOS;
            case "io.debezium.time.IsoTimestamp" -> ColumnKind.LOCAL_TIMESTAMP_NANOS;
            case "io.debezium.time.ZonedTime", ISO_TIME -> ColumnKind.TIME_NANOS;
            case "io.debezium.time.IsoDate" -> ColumnKind.DATE;
            default -> null;
        };
        if (widest == null) {
            return null;
        }
        Integer digits = DebeziumTypes.declaredDigits(schema);
        boolean nanos = digits == null ? nanosByDefault : digits > 6;
        ColumnKind kind = nanos ? times.types().counted(widest) : widest.inMicros();
        String noun = kind == ColumnKind.DATE ? "DATE" : kind.isTimeOfDay() ? "TIME" : "DATETIME";
        return times.column(kind, context -> {
            int from = context.in.position();
            String text = reader.apply(context.in);
            try {
                write(text, kind, context.replace(from), context);
            } catch (DateTimeException e) {
                throw ColumnMapping.doesNotFit(text, "is no ISO-8601 " + noun + " within " + TemporalMappings.YEARS);
            }
        });
    }

    private void write(String text, ColumnKind kind, BinaryWriter out, CopyContext context) {
        TypeOptions types = times.types();
        if (kind == ColumnKind.DATE) {
            out.writeLong(
                    checkedDay(LocalDate.parse(text, DateTimeFormatter.ISO_DATE).toEpochDay()));
        } else if (kind.isTimeOfDay()) {
            long nanos = IsoTimes.nanosOfTime(text);
            if (!types.landsAsText(kind)
                    && (nanos < 0 || nanos >= TemporalMappings.NANOS * ValueText.SECONDS_PER_DAY)) {
                throw ColumnMapping.doesNotFit(text, TemporalMappings.NO_TIME_OF_DAY);
            }
            out.writeLong(kind.isNanos() ? nanos : micros(nanos, text, context));
        } else {
            Instant instant = IsoTimes.instant(text);
            checkedDay(Math.floorDiv(instant.getEpochSecond(), ValueText.SECONDS_PER_DAY));
            if (!kind.isNanos()) {
                out.writeLong(
                        instant.getEpochSecond() * TemporalMappings.MICROS + micros(instant.getNano(), text, context));
            } else if (!types.parquet() || types.landsAsText(kind) || NanoTimestamps.fitsLong(instant)) {
                NanoTimestamps.write(instant, out);
            } else {
                throw ColumnMapping.doesNotFit(
                        text,
                        "is outside " + TemporalMappings.NANO_YEARS + " in Parquet; set types.nanos=micros or text");
            }
        }
    }

    private static long checkedDay(long epochDay) {
        if (epochDay < TemporalMappings.FIRST_DAY || epochDay >= TemporalMappings.END_DAY) {
            throw new DateTimeException("out of range");
        }
        return epochDay;
    }

    private long micros(long nanos, String text, CopyContext context) {
        if (nanos % TemporalMappings.NANOS_PER_MICRO != 0) {
            if (times.types().nanos() != TypeOptions.Nanos.MICROS) {
                throw new BadValueException(
                        BadValueException.quote(text) + " has more than six digits of a second. Let"
                                + " Debezium declare them (column.propagate.source.type), or name the column in table.text.columns");
            }
            context.valuesCut++;
        }
        return nanos / TemporalMappings.NANOS_PER_MICRO;
    }
}
