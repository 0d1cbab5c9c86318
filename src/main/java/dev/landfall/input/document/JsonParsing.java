package dev.landfall.input.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Limits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses JSON text to maps, lists and scalars, keeping the order of keys and every digit of a number. */
public final class JsonParsing {
    private static final int MAX_NUMBER_CHARS = 10_000;
    private static final char BYTE_ORDER_MARK = 0xfeff;
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.VALUE_DEPTH)
                    .maxNumberLength(MAX_NUMBER_CHARS)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** A number that is no long, as it was written. */
    public record NumberText(String text) {}

    private JsonParsing() {}

    public static @Nullable Object parse(byte[] bytes) {
        boolean utf16 = bytes.length >= 2 && (bytes[0] & 0xfe) == 0xfe && (bytes[0] ^ bytes[1]) == 1;
        Charset charset = utf16 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
        try {
            return parse(charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (CharacterCodingException e) {
            throw notJson("it is not " + charset + " text");
        }
    }

    public static @Nullable Object parse(String text) {
        boolean marked = !text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK;
        try (JsonParser parser = JSON.createParser(marked ? text.substring(1) : text)) {
            if (parser.nextToken() == null) {
                throw notJson("it is empty");
            }
            Object value = read(parser);
            if (parser.nextToken() != null) {
                throw notJson("more follows its end" + where(parser.currentTokenLocation()));
            }
            return value;
        } catch (StreamConstraintsException e) {
            throw notJson("it passes a limit: " + Limits.VALUE_DEPTH + " levels, " + MAX_NUMBER_CHARS
                    + " characters in a number, 50000 in a key");
        } catch (IOException e) {
            // Jackson's own message quotes the text around the fault.
            throw notJson(
                    "it is malformed" + (e instanceof JsonProcessingException json ? where(json.getLocation()) : ""));
        }
    }

    private static @Nullable Object read(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(parser);
            case START_ARRAY -> array(parser);
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? new NumberText(parser.getText())
                        : (Object) parser.getLongValue();
            case VALUE_NUMBER_FLOAT -> new NumberText(parser.getText());
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_NULL -> null;
            default -> parser.getText();
        };
    }

    private static Map<String, @Nullable Object> object(JsonParser parser) throws IOException {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            if (object.containsKey(name)) {
                throw new BadValueException("the JSON has the key " + BadValueException.quote(name)
                        + " twice in one object, and only one value could land; fix the producer");
            }
            parser.nextToken();
            object.put(name, read(parser));
        }
        return object;
    }

    private static List<@Nullable Object> array(JsonParser parser) throws IOException {
        List<@Nullable Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(read(parser));
        }
        return items;
    }

    private static String where(@Nullable JsonLocation location) {
        return location == null ? "" : " at line " + location.getLineNr() + ", column " + location.getColumnNr();
    }

    private static BadValueException notJson(String why) {
        return new BadValueException("the value is not one JSON value: " + why
                + ". Fix the producer, or set input.parse.json=false to land it as one column");
    }
}
