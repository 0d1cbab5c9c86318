package dev.landfall.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.base.DeliveryException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One kind of stored JSON document, such as a ledger. A document holds its version in {@code formatVersion}, and a
 * release refuses a version above its own. Documents are edited as trees, so keys that a newer release added survive.
 *
 * @param version the highest that this release writes and reads
 */
public record DocumentFormat(int version) {
    public static final String VERSION_KEY = "formatVersion";

    /** Reads the value at a parser's token. */
    public interface TreeReader {
        JsonNode read(JsonParser parser) throws IOException;
    }

    /** A new document that holds only its version. */
    public ObjectNode create() {
        return JsonTrees.object().put(VERSION_KEY, version);
    }

    /** Whether a newer release wrote the document. One with no version, as if written by hand, is not newer. */
    public boolean isTooNew(JsonNode document) {
        return document.path(VERSION_KEY).asInt() > version;
    }

    /**
     * Parses a document of the sink's state, which must have a version.
     *
     * @throws DeliveryException if it is damaged or too new
     */
    public ObjectNode parseState(InputStream content, String path, TreeReader reader) {
        JsonNode json;
        try (JsonParser parser = JsonTrees.MAPPER.createParser(content)) {
            json = parser.nextToken() == null ? MissingNode.getInstance() : reader.read(parser);
            if (parser.nextToken() != null) {
                throw damagedState(path, "it is not JSON", null);
            }
        } catch (IOException e) {
            throw damagedState(path, "it is not JSON", null);
        }
        if (!(json instanceof ObjectNode document) || !json.path(VERSION_KEY).isInt()) {
            throw damagedState(path, "it has no formatVersion", null);
        }
        if (isTooNew(document)) {
            throw new DeliveryException(
                    path + " has format version " + document.get(VERSION_KEY) + ", and this Landfall reads up to "
                            + version + ". A newer release wrote it: upgrade the plugin on this worker.");
        }
        return document;
    }

    /** Reports an {@link IllegalArgumentException} as damage to the document, so the reader must not call the store. */
    public static <T> T interpretState(String path, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (IllegalArgumentException e) {
            throw damagedState(path, e.getMessage(), e);
        }
    }

    public static DeliveryException damagedState(String path, @Nullable String reason, @Nullable Throwable cause) {
        return new DeliveryException(
                path + " is damaged: " + reason + ". Restore it from a backup or a bucket version, and restart the"
                        + " task. If it is deleted instead, records past Kafka's committed offsets can land twice.",
                cause);
    }
}
