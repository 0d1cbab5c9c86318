package dev.landfall.registry.catalog;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.registry.RegisteredSchema.Reference;
import dev.landfall.registry.RegistryException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON of a registry's replies and of a catalog's files. */
public final class CatalogJson {
    private static final ObjectMapper MAPPER =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final String FORMAT_KEY = "formatVersion";
    private static final int FORMAT_VERSION = 1;

    private CatalogJson() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** The start of a stored file. */
    public static ObjectNode document() {
        return object().put(FORMAT_KEY, FORMAT_VERSION);
    }

    public static ObjectNode parseDocument(byte[] content, String what) {
        if (!(parseOrNull(content) instanceof ObjectNode document)) {
            throw RegistryException.unavailable(what + " is not a JSON object; restore it", null);
        }
        if (document.path(FORMAT_KEY).asInt(FORMAT_VERSION) > FORMAT_VERSION) {
            throw RegistryException.misconfigured(what + " has format version " + document.get(FORMAT_KEY)
                    + ", and this release reads only " + FORMAT_VERSION + "; upgrade Landfall");
        }
        return document;
    }

    public static @Nullable JsonNode parseOrNull(byte[] content) {
        try {
            return MAPPER.readTree(content);
        } catch (IOException e) {
            return null;
        }
    }

    public static @Nullable JsonNode parseOrNull(String text) {
        return parseOrNull(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Avro's parser allows comments in a schema. */
    public static JsonNode schemaTree(String text) {
        try {
            return MAPPER.reader().with(JsonReadFeature.ALLOW_JAVA_COMMENTS).readTree(text);
        } catch (IOException e) {
            throw RegistryException.refused("a schema is not valid JSON");
        }
    }

    public static String pretty(JsonNode json) {
        try {
            DefaultIndenter lines = new DefaultIndenter("  ", "\n");
            return MAPPER.writer(new DefaultPrettyPrinter().withObjectIndenter(lines))
                            .writeValueAsString(json) + "\n";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static byte[] bytes(JsonNode json) {
        return pretty(json).getBytes(StandardCharsets.UTF_8);
    }

    public static List<Reference> references(JsonNode holder) {
        List<Reference> references = new ArrayList<>();
        for (JsonNode item : holder.path("references")) {
            references.add(new Reference(
                    item.path("name").asText(),
                    item.path("subject").asText(),
                    item.path("version").asInt()));
        }
        return references;
    }

    public static ObjectNode withReferences(ObjectNode holder, List<Reference> references) {
        ArrayNode array = holder.putArray("references");
        for (Reference reference : references) {
            array.addObject()
                    .put("name", reference.name())
                    .put("subject", reference.subject())
                    .put("version", reference.version());
        }
        return holder;
    }
}
