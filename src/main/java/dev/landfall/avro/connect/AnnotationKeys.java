package dev.landfall.avro.connect;

import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The names, Avro properties and Connect parameters that carry what one type system has and the other lacks. */
public final class AnnotationKeys {
    static final String NAMESPACE = "io.confluent.connect.avro";
    public static final String UNNAMED = NAMESPACE + ".ConnectDefault";
    public static final String UNION = NAMESPACE + ".Union";
    public static final String MAP_ENTRY = "MapEntry";
    public static final String UNNAMED_MAP_ENTRY = NAMESPACE + "." + MAP_ENTRY;

    public static final String ENUM = NAMESPACE + ".Enum";
    public static final String ENUM_DOC = NAMESPACE + ".enum.doc.";
    public static final String ENUM_DEFAULT = NAMESPACE + ".enum.default.";
    public static final String RECORD_DOC = NAMESPACE + ".record.doc";
    public static final String FIELD_DOC = NAMESPACE + ".field.doc.";
    public static final String FIELD_DEFAULT = NAMESPACE + ".field.default";
    public static final String GENERALIZED_ENUM = "org.apache.kafka.connect.data.Enum";
    public static final String GENERALIZED_UNION = "org.apache.kafka.connect.data.Union";
    public static final String FIXED_SIZE = "connect.fixed.size";
    public static final String PRECISION = "connect.decimal.precision";
    public static final String KEPT_LOGICAL_TYPE = "landfall.logical.type";
    public static final int UNKNOWN_PRECISION = 64;

    public static final String NAME = "connect.name";
    public static final String DOC = "connect.doc";
    public static final String VERSION = "connect.version";
    public static final String PARAMETERS = "connect.parameters";
    public static final String DEFAULT = "connect.default";
    public static final String TYPE = "connect.type";
    public static final String INTERNAL_TYPE = "connect.internal.type";
    public static final String LOGICAL_TYPE = "logicalType";
    public static final String EXACT_NAME = "landfall.name";

    /** A parameter or property that starts so is copied to the other side as it is. */
    public static final String AVRO_PREFIX = "avro";

    private AnnotationKeys() {}

    public static Map<String, String> parameters(Schema schema) {
        Map<String, String> parameters = schema.parameters();
        return parameters == null ? Map.of() : parameters;
    }

    public static boolean isUnion(Schema schema) {
        return schema.type() == Schema.Type.STRUCT
                && (UNION.equals(schema.name()) || parameters(schema).containsKey(GENERALIZED_UNION));
    }

    /** A parameter as a number, or null if it is missing or no number. */
    public static @Nullable Integer number(Schema schema, String parameter) {
        String text = parameters(schema).get(parameter);
        try {
            return text == null ? null : Integer.valueOf(text);
        } catch (NumberFormatException e) {
            return null;
        }
    }

    /** A decimal with no scale has scale 0. */
    public static int scale(Schema decimal) {
        return Objects.requireNonNullElse(number(decimal, Decimal.SCALE_FIELD), 0);
    }
}
