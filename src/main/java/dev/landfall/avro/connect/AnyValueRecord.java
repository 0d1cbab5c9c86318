package dev.landfall.avro.connect;

import java.util.ArrayList;
import java.util.List;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.Schema.Type;

/**
 * The record {@code io.confluent.connect.avro.Anything}, in which Confluent's converter sends a value that has no schema.
 * It has one nullable field for each kind of value, and at most one of them is set.
 */
public final class AnyValueRecord {
    public static final Schema SCHEMA = schema();

    private AnyValueRecord() {}

    private static Schema schema() {
        Schema anything = Schema.createRecord("Anything", null, AnnotationKeys.NAMESPACE, false);
        Schema entry = Schema.createRecord(
                AnnotationKeys.MAP_ENTRY,
                null,
                AnnotationKeys.NAMESPACE,
                false,
                List.of(new Field("key", anything), new Field("value", anything)));
        List<Field> fields = new ArrayList<>();
        for (Type type : List.of(Type.BOOLEAN, Type.BYTES, Type.DOUBLE, Type.FLOAT, Type.INT, Type.LONG, Type.STRING)) {
            fields.add(nullable(type.getName(), Schema.create(type)));
        }
        fields.add(nullable("array", Schema.createArray(anything)));
        fields.add(nullable("map", Schema.createArray(entry)));
        anything.setFields(fields);
        return anything;
    }

    private static Field nullable(String name, Schema type) {
        return new Field(name, Schema.createUnion(Schema.create(Type.NULL), type), null, JsonProperties.NULL_VALUE);
    }
}
