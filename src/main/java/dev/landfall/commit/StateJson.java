package dev.landfall.commit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.base.DeliveryException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** The JSON of ledgers, connector states and manifests. They are edited as trees, so unknown keys survive. */
public final class StateJson {
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private static final int FORMAT_VERSION = 1;

    private StateJson() {}

    public static ObjectNode create() {
        return MAPPER.createObjectNode().put("formatVersion", FORMAT_VERSION);
    }

    public static ObjectNode parse(byte[] content, String path) {
        JsonNode json;
        try {
            json = MAPPER.readTree(content);
        } catch (IOException e) {
            throw damaged(path, "it is not JSON", null);
        }
        if (!(json instanceof ObjectNode object) || !json.path("formatVersion").isInt()) {
            throw damaged(path, "it has no formatVersion", null);
        }
        int version = json.path("formatVersion").asInt();
        if (version > FORMAT_VERSION) {
            throw new DeliveryException(path + " has format version " + version + ", and this Landfall reads up to "
                    + FORMAT_VERSION + ". A newer release wrote it: upgrade the plugin on this worker.");
        }
        return object;
    }

    public static byte[] bytes(JsonNode json) {
        try {
            return MAPPER.writeValueAsBytes(json);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** @throws IllegalArgumentException unless the key holds a whole number */
    public static long number(JsonNode json, String key) {
        if (!json.path(key).isIntegralNumber()) {
            throw new IllegalArgumentException("'" + key + "' is missing or is no number");
        }
        return json.path(key).asLong();
    }

    static DeliveryException damaged(String path, @Nullable String reason, @Nullable Throwable cause) {
        return new DeliveryException(
                path + " is damaged: " + reason + ". Restore it from a backup or a bucket version, and restart the"
                        + " task. If it is deleted instead, records past Kafka's committed offsets can land twice.",
                cause);
    }
}
