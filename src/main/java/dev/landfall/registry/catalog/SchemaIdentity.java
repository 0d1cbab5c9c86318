package dev.landfall.registry.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.avro.SchemaParser;
import dev.landfall.base.BadValueException;
import dev.landfall.json.JsonTrees;
import dev.landfall.registry.RegisteredSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A schema in a form that is equal for two schemas exactly if they are the same. Layout, the order of keys, the
 * spelling of a number and the way a name is qualified do not count. Docs, defaults and properties do count, some of
 * which {@code Schema.equals} ignores.
 */
record SchemaIdentity(Object content, List<RegisteredSchema.Reference> references) {

    static SchemaIdentity of(RegisteredSchema schema) {
        String text = schema.references().isEmpty() ? normalized(schema.text()) : schema.text();
        JsonNode json = JsonTrees.parseOrMissing(text);
        return new SchemaIdentity(json.isMissingNode() ? text : byValue(json), schema.references());
    }

    private static String normalized(String text) {
        try {
            return SchemaParser.parseRegistered(text, List.of()).toString();
        } catch (BadValueException equalsOnlyItsOwnText) {
            return text;
        }
    }

    /** A copy in which 1 equals 1.0. Negative zero and infinity have no decimal value, so they stay doubles. */
    private static Object byValue(JsonNode json) {
        if (json.isObject()) {
            Map<String, Object> members = new HashMap<>();
            json.properties().forEach(member -> members.put(member.getKey(), byValue(member.getValue())));
            return members;
        }
        if (json.isArray()) {
            return json.valueStream().map(SchemaIdentity::byValue).toList();
        }
        boolean decimal =
                json.isNumber() && Double.isFinite(json.doubleValue()) && Double.compare(json.doubleValue(), -0.0) != 0;
        return decimal ? json.decimalValue().stripTrailingZeros() : json;
    }
}
