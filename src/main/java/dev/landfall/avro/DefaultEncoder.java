package dev.landfall.avro;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Budget;
import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryWriter;
import java.nio.charset.StandardCharsets;
import org.apache.avro.Schema;
import org.apache.avro.util.internal.Accessor;
import org.apache.avro.util.internal.JacksonUtils;
import org.jspecify.annotations.Nullable;

/** Turns a default, which a schema gives as JSON, into Avro binary. Avro's own encoder would coerce an invalid one. */
public final class DefaultEncoder {
    private final BinaryWriter out = new BinaryWriter();
    private final Budget budget = Budget.ofHeap(0);

    private DefaultEncoder() {}

    /** Null if the field has no default, or an invalid one. */
    public static byte @Nullable [] of(Schema.Field field) {
        return field.hasDefaultValue() ? encode(field.schema(), Accessor.defaultValue(field)) : null;
    }

    /** Null if the type lacks the property, or if it is no value of the type. */
    public static byte @Nullable [] ofProperty(Schema type, String property) {
        Object value = type.getObjectProp(property);
        return value == null ? null : encode(type, JacksonUtils.toJsonNode(value));
    }

    private static byte @Nullable [] encode(Schema schema, JsonNode json) {
        DefaultEncoder defaults = new DefaultEncoder();
        try {
            return defaults.write(schema, json, 0) ? defaults.out.toByteArray() : null;
        } catch (BadValueException pastALimit) {
            return null;
        }
    }

    private boolean write(Schema schema, JsonNode json, int depth) {
        budget.spend(64 + (json.isTextual() ? json.textValue().length() : 0));
        return switch (schema.getType()) {
            case NULL -> json.isNull();
            case BOOLEAN -> when(json.isBoolean(), () -> out.writeBoolean(json.booleanValue()));
            case INT -> when(json.isIntegralNumber() && json.canConvertToInt(), () -> out.writeLong(json.intValue()));
            case LONG ->
                when(json.isIntegralNumber() && json.canConvertToLong(), () -> out.writeLong(json.longValue()));
            case FLOAT -> when(json.isNumber(), () -> out.writeFloat(json.floatValue()));
            case DOUBLE -> when(json.isNumber(), () -> out.writeDouble(json.doubleValue()));
            case STRING -> when(json.isTextual(), () -> out.writeString(json.textValue()));
            case BYTES -> when(json.isTextual(), () -> out.writeBytes(latin1(json)));
            case FIXED ->
                when(
                        json.isTextual() && latin1(json).length == schema.getFixedSize(),
                        () -> out.writeRaw(latin1(json)));
            case ENUM ->
                when(
                        json.isTextual() && schema.hasEnumSymbol(json.textValue()),
                        () -> out.writeLong(schema.getEnumOrdinal(json.textValue())));
            case ARRAY -> json.isArray() && writeItems(schema.getElementType(), json, Limits.deeperSchema(depth));
            case MAP -> json.isObject() && writeItems(schema.getValueType(), json, Limits.deeperSchema(depth));
            case RECORD -> json.isObject() && writeFields(schema, json, Limits.deeperSchema(depth));
            case UNION -> writeFirstBranchThatFits(schema, json, depth);
        };
    }

    private boolean writeItems(Schema items, JsonNode json, int depth) {
        if (!json.isEmpty()) {
            out.writeLong(json.size());
        }
        var keys = json.fieldNames();
        for (JsonNode item : json) {
            if (json.isObject()) {
                out.writeString(keys.next());
            }
            if (!write(items, item, depth)) {
                return false;
            }
        }
        out.writeByte(0);
        return true;
    }

    private boolean writeFields(Schema record, JsonNode json, int depth) {
        for (Schema.Field field : record.getFields()) {
            JsonNode value = json.has(field.name()) ? json.get(field.name()) : Accessor.defaultValue(field);
            if (value == null || !write(field.schema(), value, depth)) {
                return false;
            }
        }
        return true;
    }

    private boolean writeFirstBranchThatFits(Schema union, JsonNode json, int depth) {
        int start = out.size();
        for (int i = 0; i < union.getTypes().size(); i++) {
            out.truncate(start);
            out.writeLong(i);
            if (write(union.getTypes().get(i), json, depth)) {
                return true;
            }
        }
        return false;
    }

    private static boolean when(boolean fits, Runnable write) {
        if (fits) {
            write.run();
        }
        return fits;
    }

    private static byte[] latin1(JsonNode text) {
        return text.textValue().getBytes(StandardCharsets.ISO_8859_1);
    }

    /**
     * Writes an encoded default for a missing field. A byte costs four of heap, because the buffer doubles as it grows
     * and is copied at the end.
     */
    public static void writeDefault(byte @Nullable [] value, BinaryWriter out, Budget budget) {
        if (value == null) {
            throw new BadValueException("the field is missing, and has no default");
        }
        budget.spend(value.length + 1, 4);
        out.writeRaw(value);
    }
}
