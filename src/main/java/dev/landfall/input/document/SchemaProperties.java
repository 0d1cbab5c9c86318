package dev.landfall.input.document;

import java.util.Locale;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** What Connect, Debezium and Avro's logical types say about an Avro type in its properties. */
public final class SchemaProperties {
    private static final String DECLARED_LENGTH = "__debezium.source.column.length";
    private static final String DECLARED_SCALE = "__debezium.source.column.scale";

    private SchemaProperties() {}

    /** The Connect schema's name, else a record's own, else empty. */
    public static String name(Schema schema) {
        String name = schema.getProp("connect.name");
        return name != null ? name : schema.getType() == Schema.Type.RECORD ? schema.getFullName() : "";
    }

    public static String logicalType(Schema schema) {
        String name = schema.getProp("logicalType");
        return name == null ? "" : name;
    }

    /** A field's name as it came, which Avro's own rules may not allow. */
    public static String fieldName(Schema.Field field) {
        String exact = field.getProp("landfall.name");
        return exact == null ? field.name() : exact;
    }

    /** A property of the type, else a Connect parameter. */
    public static @Nullable Object value(Schema schema, String key) {
        Object value = schema.getObjectProp(key);
        return value == null && schema.getObjectProp("connect.parameters") instanceof Map<?, ?> parameters
                ? parameters.get(key)
                : value;
    }

    public static @Nullable Integer number(Schema schema, String key) {
        Object value = value(schema, key);
        try {
            return value == null ? null : Integer.valueOf(value.toString());
        } catch (NumberFormatException e) {
            return null;
        }
    }

    /** The source column's length, or 0 if it is unknown. Unbounded columns declare the largest int. */
    public static int declaredLength(Schema schema) {
        Integer length = number(schema, DECLARED_LENGTH);
        return length == null || length < 0 || length == Integer.MAX_VALUE ? 0 : length;
    }

    /** The column's type in its database, in upper case. Empty unless Debezium propagates it. */
    public static String sourceType(Schema schema) {
        Object type = value(schema, "__debezium.source.column.type");
        return type == null ? "" : type.toString().toUpperCase(Locale.ROOT);
    }

    /** The declared length of text or bytes. That of an enum, or of a number sent as text, bounds no value. */
    public static int declaredTextLength(Schema schema) {
        return sourceType(schema).matches("|.*(CHAR|TEXT|BINARY|RAW).*") ? declaredLength(schema) : 0;
    }

    /** The digits of a second that the source column declares, if it does. */
    public static @Nullable Integer declaredDigits(Schema schema) {
        Integer scale = number(schema, DECLARED_SCALE);
        Integer length = number(schema, DECLARED_LENGTH);
        // Oracle and MySQL declare the digits as the length. The others' lengths count every character.
        return scale == null && length != null && length <= 9 ? length : scale;
    }
}
