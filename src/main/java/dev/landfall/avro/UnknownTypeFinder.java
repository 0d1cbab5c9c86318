package dev.landfall.avro;

import dev.landfall.base.BadValueException;
import dev.landfall.json.JsonReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a misspelt type in a schema that did not parse. Avro's own error often does not name it. */
final class UnknownTypeFinder {
    private final Set<String> defined = new HashSet<>(List.of(
            "null", "boolean", "int", "long", "float", "double", "bytes", "string", "array", "map", "record", "error",
            "enum", "fixed"));
    private final List<String> used = new ArrayList<>();

    private UnknownTypeFinder() {}

    static @Nullable String in(String schema) {
        UnknownTypeFinder search = new UnknownTypeFinder();
        try {
            search.visit(JsonReader.parse(schema));
        } catch (BadValueException notEvenJson) {
            return null;
        }
        return search.used.stream()
                .filter(name -> !search.defined.contains(AvroTypes.simpleName(name)))
                .findFirst()
                .orElse(null);
    }

    private void visit(@Nullable Object json) {
        if (json instanceof String name) {
            used.add(name);
        } else if (json instanceof List<?> list) {
            list.forEach(this::visit);
        } else if (json instanceof Map<?, ?> object) {
            boolean defines =
                    object.containsKey("fields") || object.containsKey("symbols") || object.containsKey("size");
            if (defines && object.get("name") instanceof String name) {
                defined.add(AvroTypes.simpleName(name));
            }
            List.of("type", "items", "values", "fields").forEach(key -> visit(object.get(key)));
        }
    }
}
