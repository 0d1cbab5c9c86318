package dev.landfall.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A list of columns that stays as text within a JSON tree. As a tree it would take ten times the memory, and a stored
 * document can have many lists of thousands of columns. It is written back with every key that it had.
 */
public final class PackedColumns extends JsonSerializable.Base {
    private static final String KEY = "columns";

    private final byte[] text;

    private PackedColumns(byte[] text) {
        this.text = text;
    }

    /** Reads the value at the parser's token, and packs each array that is named {@code columns}. */
    public static JsonNode readTree(JsonParser parser) throws IOException {
        if (parser.isExpectedStartObjectToken()) {
            ObjectNode object = JsonTrees.object();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                boolean packs = parser.nextToken() == JsonToken.START_ARRAY && name.equals(KEY);
                object.set(name, packs ? readPacked(parser) : readTree(parser));
            }
            return object;
        }
        if (parser.isExpectedStartArrayToken()) {
            ArrayNode array = JsonTrees.MAPPER.createArrayNode();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                array.add(readTree(parser));
            }
            return array;
        }
        return JsonTrees.readExact(parser);
    }

    private static JsonNode readPacked(JsonParser parser) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (JsonGenerator out = JsonTrees.MAPPER.createGenerator(text)) {
            copyArray(parser, out);
        }
        return new POJONode(new PackedColumns(text.toByteArray()));
    }

    /** Packs the object's own columns, in place. */
    public static ObjectNode pack(ObjectNode owner) {
        return owner.set(KEY, new POJONode(new PackedColumns(JsonTrees.bytes(owner.required(KEY)))));
    }

    /** The object with its own columns as a tree. It shares its other values with {@code owner}. */
    public static JsonNode unpacked(JsonNode owner) {
        PackedColumns packed = of(owner);
        return packed == null
                ? owner
                : JsonTrees.shallowCopy((ObjectNode) owner).set(KEY, JsonTrees.parseOrMissing(packed.text));
    }

    /** The size of the object's own columns, if they are packed, else 0. */
    public static int textBytes(JsonNode owner) {
        PackedColumns packed = of(owner);
        return packed == null ? 0 : packed.text.length;
    }

    private static @Nullable PackedColumns of(JsonNode owner) {
        return owner.get(KEY) instanceof POJONode node && node.getPojo() instanceof PackedColumns packed
                ? packed
                : null;
    }

    @Override
    public void serialize(JsonGenerator out, SerializerProvider provider) throws IOException {
        try (JsonParser parser = JsonTrees.MAPPER.createParser(text)) {
            parser.nextToken();
            copyArray(parser, out);
        }
    }

    @Override
    public void serializeWithType(JsonGenerator out, SerializerProvider provider, TypeSerializer type)
            throws IOException {
        serialize(out, provider);
    }

    /** Jackson's own copy of a structure would round numbers to doubles. */
    private static void copyArray(JsonParser parser, JsonGenerator out) throws IOException {
        out.writeStartArray();
        for (int depth = 1; depth > 0; ) {
            JsonToken token = parser.nextToken();
            out.copyCurrentEventExact(parser);
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        }
    }
}
