package dev.landfall.avro.json;

import dev.landfall.avro.DecimalType;
import dev.landfall.avro.TemporalType;
import dev.landfall.base.BadValueException;
import dev.landfall.base.BinaryWriter;
import dev.landfall.base.Budget;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Writes one parsed JSON value as Avro binary of one type. */
@FunctionalInterface
public interface JsonValueWriter {
    void write(@Nullable Object value, BinaryWriter out, Budget budget, int depth);

    static BadValueException mismatch(String expected, @Nullable Object value) {
        return new BadValueException("expected " + expected + ", got " + show(value));
    }

    static String show(@Nullable Object value) {
        if (value instanceof Map) {
            return "an object";
        } else if (value instanceof List) {
            return "an array";
        } else if (value instanceof String text) {
            return BadValueException.quote(text);
        } else if (value instanceof Number number) {
            return BadValueException.quote(number).replace("\"", "");
        }
        return value == null || value instanceof Boolean
                ? String.valueOf(value)
                : "a " + value.getClass().getTypeName();
    }

    /** A type, as an error names it. */
    static String describe(Schema type) {
        TemporalType temporal = TemporalType.of(type);
        DecimalType decimal = DecimalType.of(type);
        if (temporal != null || decimal != null) {
            return temporal != null ? temporal.describe() : String.valueOf(decimal);
        }
        return switch (type.getType()) {
            case BYTES -> "bytes in base64";
            case FIXED -> AvroToJson.isUuidOnFixed(type) ? "uuid" : type.getFixedSize() + " bytes in base64";
            case ENUM ->
                "one of " + BadValueException.quote(type.getEnumSymbols()).replace("\"", "");
            case RECORD -> "record " + type.getFullName();
            case UNION ->
                String.join(
                        " or ", type.getTypes().stream().map(JsonValueWriter::describe).toList());
            default -> "uuid".equals(type.getProp("logicalType")) ? "uuid" : type.getName();
        };
    }
}
