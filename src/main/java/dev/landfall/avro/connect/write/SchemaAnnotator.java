package dev.landfall.avro.connect.write;

import static dev.landfall.avro.connect.write.ValueWriter.as;

import dev.landfall.avro.connect.AnnotationKeys;
import dev.landfall.avro.connect.ConnectLogicalType;
import dev.landfall.avro.connect.ConversionOptions;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Adds to an Avro type the properties that carry the rest of its Connect schema. They come in Confluent's order,
 * because registries compare schemas as text.
 */
final class SchemaAnnotator {
    private final ConversionOptions options;
    private final boolean lossless;
    private final AvroNames names;

    SchemaAnnotator(ConversionOptions options, boolean lossless, AvroNames names) {
        this.options = options;
        this.lossless = lossless;
        this.names = names;
    }

    void annotate(Schema schema, org.apache.avro.Schema avro) {
        ConnectLogicalType logical = ConnectLogicalType.of(schema);
        if (logical == ConnectLogicalType.DECIMAL) {
            avro.addProp("scale", AnnotationKeys.scale(schema));
            avro.addProp(
                    "precision",
                    Objects.requireNonNullElse(
                            AnnotationKeys.number(schema, AnnotationKeys.PRECISION), AnnotationKeys.UNKNOWN_PRECISION));
        }
        if (options.metaData()) {
            addMetaData(schema, avro);
        }
        String logicalType = logical != null
                ? logical.avroName
                : AnnotationKeys.parameters(schema).get(AnnotationKeys.KEPT_LOGICAL_TYPE);
        if (logicalType != null) {
            avro.addProp(AnnotationKeys.LOGICAL_TYPE, logicalType);
            LogicalType known = LogicalTypes.fromSchemaIgnoreInvalid(avro);
            if (known != null) {
                known.addToSchema(avro);
            }
        }
        AnnotationKeys.parameters(schema).forEach((key, value) -> {
            if (key.startsWith(AnnotationKeys.AVRO_PREFIX) && value != null) {
                avro.addProp(key, value);
            }
        });
    }

    private void addMetaData(Schema schema, org.apache.avro.Schema avro) {
        if (schema.doc() != null && !lossless) {
            avro.addProp(AnnotationKeys.DOC, schema.doc());
        }
        if (schema.version() != null && !lossless) {
            avro.addProp(AnnotationKeys.VERSION, schema.version());
        }
        Map<String, String> parameters = new LinkedHashMap<>(AnnotationKeys.parameters(schema));
        boolean defaultIsTheFields = parameters.remove(AnnotationKeys.FIELD_DEFAULT) != null;
        parameters.remove(AnnotationKeys.KEPT_LOGICAL_TYPE);
        parameters.values().removeIf(Objects::isNull);
        if (!parameters.isEmpty()) {
            avro.addProp(AnnotationKeys.PARAMETERS, parameters);
        }
        if (schema.defaultValue() != null && !defaultIsTheFields && !lossless) {
            avro.addProp(AnnotationKeys.DEFAULT, asDefault(schema, schema.defaultValue()));
        }
        if (schema.name() != null) {
            avro.addProp(AnnotationKeys.NAME, schema.name());
        }
        if (schema.type() == Schema.Type.INT8 || schema.type() == Schema.Type.INT16) {
            avro.addProp(AnnotationKeys.TYPE, schema.type().getName());
        }
    }

    boolean hasTextKeys(Schema map) {
        Schema keys = map.keySchema();
        return keys != null && keys.type() == Schema.Type.STRING && (!keys.isOptional() || options.optionalMapKeys());
    }

    /** A Connect value as the JSON of an Avro default, in plain Java objects. */
    Object asDefault(Schema schema, @Nullable Object value) {
        if (value == null) {
            return JsonProperties.NULL_VALUE;
        }
        ConnectLogicalType logical = ConnectLogicalType.of(schema);
        if (logical != null) {
            return switch (logical) {
                case DECIMAL -> latin1(Decimal.fromLogical(schema, as(BigDecimal.class, value)));
                case DATE -> org.apache.kafka.connect.data.Date.fromLogical(schema, as(Date.class, value));
                case TIME -> org.apache.kafka.connect.data.Time.fromLogical(schema, as(Date.class, value));
                case TIMESTAMP -> as(Date.class, value).getTime();
            };
        }
        return switch (schema.type()) {
            case INT8, INT16 -> as(Number.class, value).intValue();
            case BYTES -> latin1(ValueWriters.bytes(value));
            case ARRAY ->
                ((List<?>) value)
                        .stream()
                                .map(item -> asDefault(schema.valueSchema(), item))
                                .toList();
            case MAP -> mapAsDefault(schema, (Map<?, ?>) value);
            case STRUCT -> structAsDefault(schema, as(Struct.class, value));
            default -> value;
        };
    }

    private Object mapAsDefault(Schema schema, Map<?, ?> map) {
        if (hasTextKeys(schema)) {
            Map<Object, Object> object = new LinkedHashMap<>();
            map.forEach((key, value) -> object.put(key, asDefault(schema.valueSchema(), value)));
            return object;
        }
        List<Object> pairs = new ArrayList<>();
        map.forEach((key, value) ->
                pairs.add(List.of(asDefault(schema.keySchema(), key), asDefault(schema.valueSchema(), value))));
        return pairs;
    }

    private Object structAsDefault(Schema schema, Struct struct) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (Field field : schema.fields()) {
            Object value = asDefault(field.schema(), struct.get(field));
            if (AnnotationKeys.isUnion(schema)) {
                return value;
            }
            object.put(names.field(field.name()), value);
        }
        return object;
    }

    private static String latin1(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }
}
