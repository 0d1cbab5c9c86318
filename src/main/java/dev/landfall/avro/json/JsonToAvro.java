package dev.landfall.avro.json;

import dev.landfall.avro.AvroTypes;
import dev.landfall.avro.DefaultEncoder;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Budget;
import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.json.JsonReader;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Plain JSON as Avro binary of one schema: the inverse of {@link AvroToJson}. Thread-safe. */
public final class JsonToAvro {
    private static final int VALUE_COST = 8;

    private final Map<Schema, JsonValueWriter> records = new IdentityHashMap<>();
    private final JsonValueWriter root;

    public JsonToAvro(Schema schema) {
        root = compile(schema);
    }

    /**
     * @param value what {@link JsonReader} reads, or a schemaless Connect value
     * @throws BadValueException with the JSON path of what does not fit
     */
    public void write(@Nullable Object value, BinaryWriter out) {
        root.write(value, out, Budget.ofHeap(textSize(value, 0)), 0);
    }

    /** A lower bound on the value's length as JSON text, which sizes the budget. */
    private static long textSize(@Nullable Object value, int depth) {
        long size = 2;
        if (value instanceof String text) {
            size += text.length();
        } else if (value instanceof List<?> array) {
            for (Object item : array) {
                size += textSize(item, Limits.deeperValue(depth));
            }
        } else if (value instanceof Map<?, ?> object) {
            for (Object item : object.values()) {
                size += 3 + textSize(item, Limits.deeperValue(depth));
            }
        }
        return size;
    }

    private JsonValueWriter compile(Schema type) {
        return switch (type.getType()) {
            case ARRAY -> array(compile(type.getElementType()));
            case MAP -> map(compile(type.getValueType()));
            case UNION -> new JsonUnionWriter(type, this::compile);
            case RECORD -> records.containsKey(type) ? records.get(type) : record(type);
            default -> {
                JsonValueWriter leaf = JsonLeafWriters.of(type);
                yield (value, out, budget, depth) -> {
                    budget.spend(value instanceof String text ? text.length() : 0);
                    leaf.write(value, out, budget, depth);
                };
            }
        };
    }

    private static JsonValueWriter array(JsonValueWriter items) {
        return (value, out, budget, depth) -> {
            if (!(value instanceof List<?> array)) {
                throw AvroTypes.mismatch("array", value);
            }
            budget.spend(array.size(), VALUE_COST);
            if (!array.isEmpty()) {
                out.writeLong(array.size());
            }
            int index = 0;
            for (Object item : array) {
                try {
                    items.write(item, out, budget, depth + 1);
                } catch (BadValueException e) {
                    throw e.inItem(index);
                }
                index++;
            }
            out.writeByte(0);
        };
    }

    private static JsonValueWriter map(JsonValueWriter values) {
        return (value, out, budget, depth) -> {
            if (!(value instanceof Map<?, ?> object)) {
                throw AvroTypes.mismatch("map", value);
            }
            budget.spend(object.size(), VALUE_COST);
            if (!object.isEmpty()) {
                out.writeLong(object.size());
            }
            for (Map.Entry<?, ?> entry : object.entrySet()) {
                if (!(entry.getKey() instanceof String key)) {
                    throw AvroTypes.mismatch("a string as key", entry.getKey());
                }
                try {
                    out.writeString(key);
                    values.write(entry.getValue(), out, budget, depth + 1);
                } catch (BadValueException e) {
                    throw e.inField(key);
                }
            }
            out.writeByte(0);
        };
    }

    private JsonValueWriter record(Schema type) {
        List<Schema.Field> fields = type.getFields();
        String[] names = fields.stream().map(Schema.Field::name).toArray(String[]::new);
        byte[][] defaults = new byte[names.length][];
        JsonValueWriter[] steps = new JsonValueWriter[names.length];
        JsonValueWriter record = (value, out, budget, depth) -> {
            if (!(value instanceof Map<?, ?> object)) {
                throw AvroTypes.mismatch(AvroTypes.describe(type), value);
            }
            int inside = Limits.deeperValue(depth);
            budget.spend(object.size(), VALUE_COST);
            requireKnownFields(type, object);
            for (int i = 0; i < names.length; i++) {
                Object field = object.get(names[i]);
                try {
                    if (field != null || object.containsKey(names[i])) {
                        steps[i].write(field, out, budget, inside);
                    } else {
                        DefaultEncoder.writeDefault(defaults[i], out, budget);
                    }
                } catch (BadValueException e) {
                    throw e.inField(names[i]);
                }
            }
        };
        records.put(type, record);
        for (Schema.Field field : fields) {
            defaults[field.pos()] = DefaultEncoder.of(field);
            steps[field.pos()] = compile(field.schema());
        }
        return record;
    }

    private static void requireKnownFields(Schema type, Map<?, ?> object) {
        for (Object key : object.keySet()) {
            if (!(key instanceof String name) || type.getField(name) == null) {
                throw new BadValueException("record " + type.getFullName() + " has no such field")
                        .inField(String.valueOf(key));
            }
        }
    }
}
