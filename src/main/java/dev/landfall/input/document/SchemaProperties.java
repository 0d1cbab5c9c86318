package dev.landfall.input.document;

import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads what Connect and Avro's logical types say about an Avro type in its properties. */
public final class SchemaProperties {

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
}
