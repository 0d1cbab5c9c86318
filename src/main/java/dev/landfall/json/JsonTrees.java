package dev.landfall.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** JSON as Jackson's trees, for the small documents that Landfall stores and the replies that it gets. */
public final class JsonTrees {
    public static final ObjectMapper MAPPER = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** Unknown keys are written back, so their numbers must not be rounded to doubles. */
    private static final ObjectReader EXACT = MAPPER.reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private JsonTrees() {}

    /** Reads the value at the parser's token, with every digit of its numbers. */
    public static JsonNode readExact(JsonParser parser) throws IOException {
        return EXACT.readTree(parser);
    }

    /** A new object with the same values, which are not copied. */
    public static ObjectNode shallowCopy(ObjectNode object) {
        return object().setAll(object);
    }

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** Gives a missing node if the bytes are not one JSON value. */
    public static JsonNode parseOrMissing(byte[] content) {
        try {
            return MAPPER.readTree(content);
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }

    public static JsonNode parseOrMissing(String text) {
        return parseOrMissing(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Allows comments, as Avro's parser does in a schema. */
    public static JsonNode parseWithComments(String text) throws JsonProcessingException {
        return MAPPER.reader().with(JsonReadFeature.ALLOW_JAVA_COMMENTS).readTree(text);
    }

    /** UTF-8 with no white space. */
    public static byte[] bytes(JsonNode json) {
        try {
            return MAPPER.writeValueAsBytes(json);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Indented UTF-8 with a final newline, for files that people read and keep in git. */
    public static byte[] prettyBytes(JsonNode json) {
        DefaultPrettyPrinter printer = new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n"));
        try {
            return (MAPPER.writer(printer).writeValueAsString(json) + "\n").getBytes(StandardCharsets.UTF_8);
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
}
