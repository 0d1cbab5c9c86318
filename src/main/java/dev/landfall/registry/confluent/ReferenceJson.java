package dev.landfall.registry.confluent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.json.JsonTrees;
import dev.landfall.registry.RegisteredSchema.Reference;
import java.util.List;

/** A schema's references in the JSON of Confluent's API. A catalog's files use the same form. */
public final class ReferenceJson {
    private ReferenceJson() {}

    public static List<Reference> read(JsonNode holder) {
        return holder.path("references")
                .valueStream()
                .map(item -> new Reference(
                        item.path("name").asText(),
                        item.path("subject").asText(),
                        item.path("version").asInt()))
                .toList();
    }

    /** Adds the references to {@code holder}, and returns it. */
    public static ObjectNode write(ObjectNode holder, List<Reference> references) {
        return holder.set("references", JsonTrees.MAPPER.valueToTree(references));
    }
}
