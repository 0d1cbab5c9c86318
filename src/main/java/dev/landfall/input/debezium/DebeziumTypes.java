package dev.landfall.input.debezium;

import dev.landfall.avro.Decimals;
import dev.landfall.input.document.SchemaProperties;
import dev.landfall.input.mapping.ColumnMapping;
import dev.landfall.input.mapping.DecimalMappings;
import dev.landfall.input.mapping.SourceTypes;
import dev.landfall.input.mapping.TemporalMappings;
import dev.landfall.row.value.ValueText;
import java.util.Locale;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Maps Debezium's own types, which it names in {@code connect.name}. Debezium picks the type by the source column:
 *
 * <pre>
 * Source column                              Debezium's type   Column kind
 * DATE                                       Date              DATE
 * TIME                                       MicroTime         TIME_MICROS
 * MySQL DATETIME, to 3 digits                Timestamp         LOCAL_TIMESTAMP_MICROS
 * MySQL DATETIME(4+), PostgreSQL timestamp   MicroTimestamp    LOCAL_TIMESTAMP_MICROS
 * SQL Server datetime2(7)                    NanoTimestamp     LOCAL_TIMESTAMP_NANOS
 * MySQL TIMESTAMP, PostgreSQL timestamptz    ZonedTimestamp    TIMESTAMP_MICROS, by {@link TextTimeMappings}
 * </pre>
 *
 * @param nanosByDefault whether times that come as text have more than six digits unless they declare fewer
 */
record DebeziumTypes(boolean nanosByDefault) implements SourceTypes {
    private static final String LENGTH = "__debezium.source.column.length";
    private static final String SCALE = "__debezium.source.column.scale";

    /** PostgreSQL's infinities, as Debezium sends them. */
    private static final LongPredicate INFINITE_DATE = day -> day == 2_146_033_979 || day == -2_147_472_691;

    private static final LongPredicate INFINITE_TIME = value -> value == Long.MAX_VALUE || value == Long.MIN_VALUE;

    @Override
    public @Nullable ColumnMapping map(Schema schema, TemporalMappings times) {
        String name = SchemaProperties.name(schema);
        return switch (schema.getType()) {
            case INT ->
                switch (name) {
                    case "io.debezium.time.Date" -> times.date(INFINITE_DATE);
                    case "io.debezium.time.Time" -> times.time(TemporalMappings.MILLIS);
                    default -> null;
                };
            case LONG ->
                switch (name) {
                    case "io.debezium.time.MicroTime" -> times.time(TemporalMappings.MICROS);
                    case "io.debezium.time.NanoTime" -> times.time(TemporalMappings.NANOS);
                    case "io.debezium.time.Timestamp" -> times.localTimestamp(TemporalMappings.MILLIS, INFINITE_TIME);
                    case "io.debezium.time.MicroTimestamp" ->
                        times.localTimestamp(TemporalMappings.MICROS, INFINITE_TIME);
                    case "io.debezium.time.NanoTimestamp" ->
                        times.localTimestamp(TemporalMappings.NANOS, INFINITE_TIME);
                    default -> null;
                };
            default ->
                isScalar(schema) ? variableScaleDecimal() : new TextTimeMappings(times, nanosByDefault).map(schema);
        };
    }

    @Override
    public boolean isScalar(Schema record) {
        return record.getType() == Schema.Type.RECORD
                && SchemaProperties.name(record).equals("io.debezium.data.VariableScaleDecimal")
                && record.getFields().size() == 2
                && record.getFields().get(0).schema().getType() == Schema.Type.INT
                && record.getFields().get(1).schema().getType() == Schema.Type.BYTES;
    }

    /** Each value has a scale of its own, so only text can hold them all. */
    private static ColumnMapping variableScaleDecimal() {
        return ColumnMapping.printed((in, out) -> {
            int scale = in.readInt();
            ValueText.ascii(DecimalMappings.digits(Decimals.read(in, -1, scale)), out);
        });
    }

    /** An unbounded column declares the largest int. */
    @Override
    public int declaredPrecision(Schema schema) {
        Integer length = SchemaProperties.number(schema, LENGTH);
        return length == null || length < 0 || length == Integer.MAX_VALUE ? 0 : length;
    }

    /** The length that an enum declares, or a number that is sent as text, is not that of its text. */
    @Override
    public int declaredLength(Schema schema) {
        return sourceType(schema).matches("|.*(CHAR|TEXT|BINARY|RAW).*") ? declaredPrecision(schema) : 0;
    }

    /** The column's type in its database, in upper case. Empty without {@code column.propagate.source.type}. */
    static String sourceType(Schema schema) {
        Object type = SchemaProperties.value(schema, "__debezium.source.column.type");
        return type == null ? "" : type.toString().toUpperCase(Locale.ROOT);
    }

    /** The digits of a second that the source column declares, if it does. */
    static @Nullable Integer declaredDigits(Schema schema) {
        Integer scale = SchemaProperties.number(schema, SCALE);
        Integer length = SchemaProperties.number(schema, LENGTH);
        // Oracle and MySQL declare the digits as the length. The others' lengths count every character.
        return scale == null && length != null && length <= 9 ? length : scale;
    }

    @Override
    public @Nullable String warning(Schema schema) {
        String source = sourceType(schema);
        String subject = "is " + source + " at its source, and Debezium ";
        if (schema.getType() == Schema.Type.LONG && source.matches("(BIGINT|INT8).* UNSIGNED.*|SERIAL")) {
            return subject + "sends its values from 2^63 up as negative numbers. Set Debezium's"
                    + " bigint.unsigned.handling.mode=precise.";
        }
        if (schema.getType() == Schema.Type.DOUBLE && source.matches("(DECIMAL|NUMERIC|NUMBER|(SMALL)?MONEY)( .*)?")) {
            return subject + "rounds it to a double. Set Debezium's decimal.handling.mode=precise.";
        }
        boolean millis = SchemaProperties.logicalType(schema).matches("time(stamp)?-millis");
        if (millis && source.contains("TIME") && Objects.requireNonNullElse(declaredDigits(schema), 0) > 3) {
            return subject + "cuts it to milliseconds. Remove Debezium's time.precision.mode=connect.";
        }
        return null;
    }
}
