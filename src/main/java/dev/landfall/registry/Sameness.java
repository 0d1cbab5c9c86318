package dev.landfall.registry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.avro.BadValueException;
import dev.landfall.avro.SchemaText;
import java.util.List;

/**
 * What decides whether two schemas are the same. Layout, the order of keys and the way a name is qualified do not count.
 * Docs, defaults and properties do, which {@code Schema.equals} would partly miss.
 */
record Sameness(Object content, List<RegisteredSchema.Reference> references) {

    static Sameness of(RegisteredSchema schema) {
        String text = schema.references().isEmpty() ? normalized(schema.text()) : schema.text();
        JsonNode json = Json.parseOrNull(text);
        return new Sameness(json == null ? text : json, schema.references());
    }

    private static String normalized(String text) {
        try {
            return SchemaText.parseRegistered(text, List.of()).toString();
        } catch (BadValueException equalsOnlyItsOwnText) {
            return text;
        }
    }
}
