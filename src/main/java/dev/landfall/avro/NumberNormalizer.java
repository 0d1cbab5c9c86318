package dev.landfall.avro;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.json.JsonTrees;
import java.util.List;

/**
 * Respells {@code 9.0} or {@code 9e0} as {@code 9} in the attributes of a schema that are whole numbers. Some JSON
 * writers make every number a double, and Avro's libraries then refuse the attribute or pass over it.
 */
final class NumberNormalizer {

    private boolean changed;

    private NumberNormalizer() {}

    /** Gives the text itself if it needs no change, or if it is not JSON. */
    static String respell(String schema) {
        JsonNode json;
        try {
            json = JsonTrees.parseWithComments(schema);
        } catch (JsonProcessingException leftForAvroToReport) {
            return schema;
        }
        NumberNormalizer numbers = new NumberNormalizer();
        numbers.visit(json);
        return numbers.changed ? json.toString() : schema;
    }

    /** Follows only the keys that hold types, so defaults and the user's own properties stay as they are. */
    private void visit(JsonNode json) {
        if (json.isArray()) {
            json.forEach(this::visit);
        } else if (json instanceof ObjectNode type) {
            if (type.path("logicalType").asText().equals("decimal")) {
                respell(type, "precision");
                respell(type, "scale");
            }
            if (type.path("type").asText().equals("fixed")) {
                respell(type, "size");
            }
            respell(type, "connect.version");
            List.of("type", "items", "values", "fields").forEach(key -> visit(type.path(key)));
        }
    }

    private void respell(ObjectNode type, String attribute) {
        JsonNode number = type.path(attribute);
        if (number.isFloatingPointNumber() && number.doubleValue() == number.intValue()) {
            type.put(attribute, number.intValue());
            changed = true;
        }
    }
}
