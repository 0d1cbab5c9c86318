package dev.landfall.avro.connect.read;

import dev.landfall.avro.AvroTypes;
import dev.landfall.avro.connect.AnnotationKeys;
import dev.landfall.avro.connect.ConnectLogicalType;
import dev.landfall.avro.connect.ConversionOptions;
import dev.landfall.base.BadValueException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** A Connect schema in the making, and the rules by which an Avro type's own properties fill it. */
final class SchemaDraft {
    private static final Set<String> KEPT_LOGICAL_TYPES = Set.of(
            "time-micros",
            "timestamp-micros",
            "timestamp-nanos",
            "local-timestamp-millis",
            "local-timestamp-micros",
            "local-timestamp-nanos",
            "uuid",
            "big-decimal",
            "duration");

    final Map<String, String> parameters = new LinkedHashMap<>();
    final List<Field> fields = new ArrayList<>();
    boolean optional;

    @Nullable
    String name;

    @Nullable
    Schema keys;

    @Nullable
    Schema values;

    private final Schema.Type type;
    private @Nullable Integer version;
    private @Nullable String doc;

    SchemaDraft(Schema.Type type) {
        this.type = type;
    }

    /** For a type that holds no other. Connect has no null type, so that is an optional string. */
    static SchemaDraft ofLeaf(org.apache.avro.Schema avro, ConversionOptions options) {
        String logicalType = avro.getProp(AnnotationKeys.LOGICAL_TYPE);
        SchemaDraft draft = new SchemaDraft(
                switch (avro.getType()) {
                    case BOOLEAN -> Schema.Type.BOOLEAN;
                    case INT -> logicalType == null ? intType(avro.getProp(AnnotationKeys.TYPE)) : Schema.Type.INT32;
                    case LONG -> Schema.Type.INT64;
                    case FLOAT -> Schema.Type.FLOAT32;
                    case DOUBLE -> Schema.Type.FLOAT64;
                    case BYTES, FIXED -> Schema.Type.BYTES;
                    default -> Schema.Type.STRING;
                });
        for (ConnectLogicalType logical : ConnectLogicalType.values()) {
            if (logical.type == draft.type && logical.avroName.equalsIgnoreCase(logicalType)) {
                draft.makeLogical(logical, avro);
            }
        }
        if (logicalType != null && KEPT_LOGICAL_TYPES.contains(logicalType)) {
            draft.parameters.put(AnnotationKeys.KEPT_LOGICAL_TYPE, logicalType);
        }
        switch (avro.getType()) {
            case NULL -> draft.optional = true;
            case FIXED -> draft.parameters.put(AnnotationKeys.FIXED_SIZE, String.valueOf(avro.getFixedSize()));
            case ENUM -> draft.addSymbols(avro, options);
            default -> {}
        }
        return draft;
    }

    private static Schema.Type intType(@Nullable String connectType) {
        if (connectType == null) {
            return Schema.Type.INT32;
        }
        return switch (connectType) {
            case "int8" -> Schema.Type.INT8;
            case "int16" -> Schema.Type.INT16;
            default -> throw malformed(AnnotationKeys.TYPE, "int8 or int16");
        };
    }

    private void makeLogical(ConnectLogicalType logical, org.apache.avro.Schema avro) {
        name = logical.connectName;
        version = 1;
        if (logical == ConnectLogicalType.DECIMAL) {
            int scale = avro.getObjectProp("scale") instanceof Number number ? number.intValue() : 0;
            parameters.put(Decimal.SCALE_FIELD, String.valueOf(scale));
            Number precision = property(avro, "precision", Number.class, "a number");
            if (precision != null && precision.intValue() != AnnotationKeys.UNKNOWN_PRECISION) {
                parameters.put(AnnotationKeys.PRECISION, String.valueOf(precision.intValue()));
            }
        }
    }

    private void addSymbols(org.apache.avro.Schema avro, ConversionOptions options) {
        if (options.metaData()) {
            putIfGiven(AnnotationKeys.ENUM_DOC + avro.getName(), avro.getDoc());
            putIfGiven(AnnotationKeys.ENUM_DEFAULT + avro.getName(), avro.getEnumDefault());
        }
        String mark = options.generalized() ? AnnotationKeys.GENERALIZED_ENUM : AnnotationKeys.ENUM;
        parameters.put(mark, avro.getFullName());
        for (String symbol : avro.getEnumSymbols()) {
            parameters.put(
                    mark + "." + symbol, options.generalized() ? String.valueOf(avro.getEnumOrdinal(symbol)) : symbol);
        }
    }

    void putIfGiven(String parameter, @Nullable String value) {
        if (value != null) {
            parameters.put(parameter, value);
        }
    }

    /** Takes the name, version, doc and parameters. Those of a logical type stay, since its values depend on them. */
    void takeProperties(org.apache.avro.Schema avro, @Nullable Integer subjectVersion, ConversionOptions options) {
        Number given = property(avro, AnnotationKeys.VERSION, Number.class, "a number");
        Integer wanted = given != null ? Integer.valueOf(given.intValue()) : subjectVersion;
        if (version == null && wanted != null && wanted >= 0) {
            version = wanted;
        }
        String givenName = property(avro, AnnotationKeys.NAME, String.class, "a string");
        String wantedName = givenName == null && AvroTypes.isNamed(avro) ? avro.getFullName() : givenName;
        if (name == null && wantedName != null && !wantedName.startsWith(AnnotationKeys.UNNAMED)) {
            name = wantedName;
        }
        if (options.metaData()) {
            doc = avro.getProp(AnnotationKeys.DOC);
            takeParameters(avro);
        }
        avro.getObjectProps().forEach((key, value) -> {
            if (key.startsWith(AnnotationKeys.AVRO_PREFIX)) {
                parameters.put(key, String.valueOf(value));
            }
        });
        if (Decimal.LOGICAL_NAME.equals(name)
                && !parameters.getOrDefault(Decimal.SCALE_FIELD, "").matches("-?\\d{1,9}")) {
            throw new BadValueException("the schema has a Decimal without a valid scale");
        }
    }

    private void takeParameters(org.apache.avro.Schema avro) {
        Object given = avro.getObjectProp(AnnotationKeys.PARAMETERS);
        if (given == null) {
            return;
        }
        if (!(given instanceof Map<?, ?> map) || !map.values().stream().allMatch(String.class::isInstance)) {
            throw malformed(AnnotationKeys.PARAMETERS, "an object of strings");
        }
        map.forEach((key, value) -> parameters.put(key.toString(), value.toString()));
    }

    Schema build(@Nullable Object defaultValue) {
        return new ConnectSchema(
                type,
                optional,
                defaultValue,
                name,
                version,
                doc,
                parameters.isEmpty() ? null : Collections.unmodifiableMap(parameters),
                type == Schema.Type.STRUCT ? List.copyOf(fields) : null,
                keys,
                values);
    }

    private static <T> @Nullable T property(org.apache.avro.Schema avro, String key, Class<T> type, String expected) {
        Object value = avro.getObjectProp(key);
        if (value != null && !type.isInstance(value)) {
            throw malformed(key, expected);
        }
        return type.cast(value);
    }

    private static BadValueException malformed(String property, String expected) {
        return new BadValueException("the schema has a property " + property + " that is not " + expected);
    }
}
