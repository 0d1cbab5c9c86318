package dev.landfall.avro;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.json.JsonTrees;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Looks at a schema as plain JSON, for the two jobs that Avro's parser does badly. */
final class SchemaJson {
    /** The types that need no definition, and the words that start one. */
    private static final List<String> BUILT_IN = List.of(
            "null", "boolean", "int", "long", "float", "double", "bytes", "string", "array", "map", "record", "error",
            "enum", "fixed");

    private final String text;
    private final List<ObjectNode> objects = new ArrayList<>();
    private final List<String> usedNames = new ArrayList<>();
    private JsonNode root = MissingNode.getInstance();

    SchemaJson(String text) {
        this.text = text;
        try {
            root = JsonTrees.parseWithComments(text);
        } catch (JsonProcessingException leftForAvroToReport) {
            return;
        }
        collect(root);
    }

    /** Follows only the keys that hold types, so defaults and the user's own properties are not looked at. */
    private void collect(JsonNode json) {
        if (json.isTextual()) {
            usedNames.add(json.textValue());
        } else if (json.isArray()) {
            json.forEach(this::collect);
        } else if (json instanceof ObjectNode object) {
            objects.add(object);
            List.of("type", "items", "values", "fields").forEach(key -> collect(object.path(key)));
        }
    }

    /**
     * The text with {@code 9.0} or {@code 9e0} respelt as {@code 9} in attributes that are whole numbers. Some JSON writers
     * make every number a double, and Avro then refuses the attribute or ignores it.
     */
    String withWholeNumbers() {
        boolean changed = false;
        for (ObjectNode type : objects) {
            if (type.path("logicalType").asText().equals("decimal")) {
                changed |= respell(type, "precision");
                changed |= respell(type, "scale");
            }
            changed |= type.path("type").asText().equals("fixed") && respell(type, "size");
            changed |= respell(type, "connect.version");
        }
        return changed ? root.toString() : text;
    }

    /** The first type that is used but not defined, as after a typing mistake. Avro's error often does not name it. */
    Optional<String> unknownType() {
        Set<String> defined = new HashSet<>(BUILT_IN);
        for (ObjectNode type : objects) {
            if (type.has("fields") || type.has("symbols") || type.has("size")) {
                defined.add(AvroTypes.simpleName(type.path("name").asText()));
            }
        }
        return usedNames.stream()
                .filter(name -> !defined.contains(AvroTypes.simpleName(name)))
                .findFirst();
    }

    private static boolean respell(ObjectNode type, String attribute) {
        JsonNode number = type.path(attribute);
        boolean whole = number.isFloatingPointNumber() && number.doubleValue() == number.intValue();
        if (whole) {
            type.put(attribute, number.intValue());
        }
        return whole;
    }
}
