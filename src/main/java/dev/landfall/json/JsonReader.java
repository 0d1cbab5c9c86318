package dev.landfall.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Limits;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads JSON into what a schemaless Connect value is made of: maps, lists, strings, booleans and exact numbers. */
public final class JsonReader {
    public static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.VALUE_DEPTH + 2)
                    .maxNumberLength(Limits.DECIMAL_DIGITS + 16)
                    .build())
            .streamWriteConstraints(StreamWriteConstraints.builder()
                    .maxNestingDepth(Limits.VALUE_DEPTH + 2)
                    .build())
            .enable(StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private JsonReader() {}

    /** Reads exactly one value, after a byte order mark if there is one. */
    public static @Nullable Object parse(String text) {
        try (JsonParser parser = FACTORY.createParser(text.startsWith("\uFEFF") ? text.substring(1) : text)) {
            if (parser.nextToken() == null) {
                throw new BadValueException("expected JSON, got empty text");
            }
            Object value = read(parser);
            if (parser.nextToken() != null) {
                throw new BadValueException("more text follows the JSON value; send one value in each message");
            }
            return value;
        } catch (JsonProcessingException e) {
            throw malformed(e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A parser with the limits that {@link #read} expects. */
    public static JsonParser parser(Reader reader) throws IOException {
        return FACTORY.createParser(reader);
    }

    /** Reads the value that starts at the parser's current token. */
    public static @Nullable Object read(JsonParser parser) throws IOException {
        return read(parser, 0);
    }

    public static BadValueException malformed(JsonProcessingException e) {
        JsonLocation at = e.getLocation();
        String reason = e instanceof JsonEOFException
                ? "the text ends in the middle of a value"
                : e.getOriginalMessage().replaceAll("Source: [^;]*; |: enable `.*| \\(not recognized as one.*", "");
        return new BadValueException("not valid JSON"
                + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()) + ": " + reason);
    }

    private static @Nullable Object read(JsonParser parser, int depth) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> readObject(parser, Limits.deeperValue(depth));
            case START_ARRAY -> readArray(parser, Limits.deeperValue(depth));
            case VALUE_STRING -> parser.getText();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_NUMBER_INT -> parser.getNumberValue();
            case VALUE_NUMBER_FLOAT -> readFraction(parser);
            default -> null;
        };
    }

    private static Object readFraction(JsonParser parser) throws IOException {
        try {
            BigDecimal exact = parser.getDecimalValue();
            return exact.signum() == 0 && parser.getText().startsWith("-") ? (Object) (-0.0) : exact;
        } catch (NumberFormatException e) {
            throw new BadValueException(
                    "the exponent of " + BadValueException.quote(parser.getText()) + " is too large");
        }
    }

    private static Map<String, @Nullable Object> readObject(JsonParser parser, int depth) throws IOException {
        Map<String, @Nullable Object> object = new LinkedHashMap<>(2);
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            try {
                if (object.containsKey(name)) {
                    throw new BadValueException("the key is given twice");
                }
                object.put(name, read(parser, depth));
            } catch (BadValueException e) {
                throw e.inField(name);
            }
        }
        return object;
    }

    private static List<@Nullable Object> readArray(JsonParser parser, int depth) throws IOException {
        List<@Nullable Object> array = new ArrayList<>(0);
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            try {
                array.add(read(parser, depth));
            } catch (BadValueException e) {
                throw e.inItem(array.size());
            }
        }
        return array;
    }
}
