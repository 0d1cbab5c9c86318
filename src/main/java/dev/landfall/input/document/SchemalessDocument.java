package dev.landfall.input.document;

import dev.landfall.json.JsonReader;
import dev.landfall.row.value.SchemalessValues;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value with no schema: maps, lists and scalars, as JsonConverter or {@link JsonReader} gives them. */
public record SchemalessDocument(Map<?, ?> fields, boolean isRecord) implements Document {

    public static SchemalessDocument of(Object value) {
        return value instanceof Map<?, ?> map
                ? new SchemalessDocument(map, true)
                : new SchemalessDocument(Collections.singletonMap(BARE_FIELD, value), false);
    }

    @Override
    public List<String> names() {
        return fields.keySet().stream().map(String::valueOf).toList();
    }

    @Override
    public boolean has(String name) {
        return fields.containsKey(name);
    }

    @Override
    public boolean isNull(String name) {
        return fields.get(name) == null;
    }

    @Override
    public @Nullable Object scalar(String name) {
        Object value = fields.get(name);
        if (value instanceof Number number && SchemalessValues.isWhole(number)) {
            return number.longValue();
        }
        return value instanceof String || value instanceof Boolean ? value : null;
    }

    @Override
    public @Nullable Document child(String name) {
        return fields.get(name) instanceof Map<?, ?> map ? new SchemalessDocument(map, true) : null;
    }

    @Override
    public @Nullable RecordType type() {
        return null;
    }
}
