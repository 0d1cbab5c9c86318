package dev.landfall.avro.connect;

import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The names, Avro properties and Connect parameters that carry what one type system has and the other lacks. */
final class Marks {
    static final String NAMESPACE = "io.confluent.connect.avro";
    static final String UNNAMED = NAMESPACE + ".ConnectDefault";
    static final String UNION = NAMESPACE + ".Union";
    static final String MAP_ENTRY = "MapEntry";
    static final String UNNAMED_MAP_ENTRY = NAMESPACE + "." + MAP_ENTRY;

    static final String ENUM = NAMESPACE + ".Enum";
    static final String ENUM_DOC = NAMESPACE + ".enum.doc.";
    static final String ENUM_DEFAULT = NAMESPACE + ".enum.default.";
    static final String RECORD_DOC = NAMESPACE + ".record.doc";
    static final String FIELD_DOC = NAMESPACE + ".field.doc.";
    static final String FIELD_DEFAULT = NAMESPACE + ".field.default";
    static final String GENERALIZED_ENUM = "org.apache.kafka.connect.data.Enum";
    static final String GENERALIZED_UNION = "org.apache.kafka.connect.data.Union";
    static final String FIXED_SIZE = "connect.fixed.size";
    static final String PRECISION = "connect.decimal.precision";
    static final String KEPT_LOGICAL_TYPE = "landfall.logical.type";
    static final int UNKNOWN_PRECISION = 64;

    static final String NAME = "connect.name";
    static final String DOC = "connect.doc";
    static final String VERSION = "connect.version";
    static final String PARAMETERS = "connect.parameters";
    static final String DEFAULT = "connect.default";
    static final String TYPE = "connect.type";
    static final String INTERNAL_TYPE = "connect.internal.type";
    static final String LOGICAL_TYPE = "logicalType";
    static final String EXACT_NAME = "landfall.name";

    /** A parameter or property that starts so is copied to the other side as it is. */
    static final String AVRO_PREFIX = "avro";

    private Marks() {}

    static Map<String, String> parameters(Schema schema) {
        Map<String, String> parameters = schema.parameters();
        return parameters == null ? Map.of() : parameters;
    }

    static boolean isUnion(Schema schema) {
        return schema.type() == Schema.Type.STRUCT
                && (UNION.equals(schema.name()) || parameters(schema).containsKey(GENERALIZED_UNION));
    }

    /** A parameter as a number, or null if it is missing or no number. */
    static @Nullable Integer number(Schema schema, String parameter) {
        String text = parameters(schema).get(parameter);
        try {
            return text == null ? null : Integer.valueOf(text);
        } catch (NumberFormatException e) {
            return null;
        }
    }
}
