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
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON into maps, lists, strings, booleans and numbers. It keeps the order of keys and every digit, and refuses a
 * key that is given twice.
 *
 * <p>{@link #parse} serves the converter and the command line: a number becomes a {@link Number}, and an error gives
 * the path and Jackson's reason. {@link #parseRecord} serves the sink: a number is a {@link Long} or a {@link
 * NumberText}, and an error, which goes to the worker's log, quotes no value.
 */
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

    private static final int MAX_RECORD_NUMBER_CHARS = 10_000;

    /** Above this, bytes are decoded as they are parsed. As one text they would take three times their size. */
    private static final int STREAMED_BYTES = 1 << 20;

    /** What a parsed value takes, with its place in a map or a list. */
    private static final int VALUE_HEAP_BYTES = 100;

    private static final JsonFactory RECORD_FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.VALUE_DEPTH)
                    .maxNumberLength(MAX_RECORD_NUMBER_CHARS)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** A number that is not a {@code long}, as it was written: {@code 1.50} and {@code 1e3} keep their spelling. */
    public record NumberText(String text) {}

    private interface ParserSource {
        JsonParser open() throws IOException;
    }

    private final JsonParser parser;
    private final boolean forSink;
    private long values;

    private JsonReader(JsonParser parser, boolean forSink) {
        this.parser = parser;
        this.forSink = forSink;
    }

    /** Reads exactly one value, after a byte order mark if there is one. */
    public static @Nullable Object parse(String text) {
        try (JsonParser parser = FACTORY.createParser(withoutByteOrderMark(text))) {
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

    /** Reads a record's key or value. The bytes are UTF-8, or UTF-16 with a byte order mark. */
    public static @Nullable Object parseRecord(byte[] bytes) {
        boolean utf16 = bytes.length >= 2 && (bytes[0] & 0xfe) == 0xfe && (bytes[0] ^ bytes[1]) == 1;
        Charset charset = utf16 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
        requireRecordSize(bytes.length);
        if (bytes.length <= STREAMED_BYTES) {
            return parseRecord(decode(bytes, charset));
        }
        int mark = !utf16 && bytes[0] == (byte) 0xef && bytes[1] == (byte) 0xbb && bytes[2] == (byte) 0xbf ? 3 : 0;
        Reader text =
                new InputStreamReader(new ByteArrayInputStream(bytes, mark, bytes.length - mark), charset.newDecoder());
        return parseRecord(() -> RECORD_FACTORY.createParser(text), charset);
    }

    private static String decode(byte[] bytes, Charset charset) {
        try {
            return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw notText(charset);
        }
    }

    public static @Nullable Object parseRecord(String text) {
        requireRecordSize(text.length());
        return parseRecord(() -> RECORD_FACTORY.createParser(withoutByteOrderMark(text)), StandardCharsets.UTF_8);
    }

    private static void requireRecordSize(int length) {
        if (length > Limits.RECORD_BYTES) {
            throw Limits.tooLarge(Limits.RECORD_BYTES);
        }
    }

    private static BadValueException notText(Charset charset) {
        return badRecord("it is not " + charset + " text");
    }

    private static @Nullable Object parseRecord(ParserSource source, Charset charset) {
        try (JsonParser parser = source.open()) {
            if (parser.nextToken() == null) {
                throw badRecord("it is empty");
            }
            Object value = new JsonReader(parser, true).readValue(0);
            if (parser.nextToken() != null) {
                throw badRecord("more follows its end" + where(parser.currentTokenLocation()));
            }
            return value;
        } catch (CharacterCodingException e) {
            throw notText(charset);
        } catch (StreamConstraintsException e) {
            String reason = e.getOriginalMessage();
            String length = reason.startsWith("Number")
                    ? MAX_RECORD_NUMBER_CHARS + " characters in a number"
                    : "50000 characters in a key";
            throw badRecord(
                    "it passes a limit: " + (reason.contains("nesting") ? Limits.VALUE_DEPTH + " levels" : length));
        } catch (IOException e) {
            // Jackson's own message is left out, because it quotes the text around the fault.
            throw badRecord(
                    "it is malformed" + (e instanceof JsonProcessingException json ? where(json.getLocation()) : ""));
        }
    }

    public static String withoutByteOrderMark(String text) {
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** Reads, as {@link #parse} does, the value at the current token of a parser from {@link #FACTORY}. */
    public static @Nullable Object read(JsonParser parser) throws IOException {
        return new JsonReader(parser, false).readValue(0);
    }

    /** Words Jackson's error for a user, without its advice on Jackson's own features. */
    public static BadValueException malformed(JsonProcessingException e) {
        String reason = e instanceof JsonEOFException
                ? "the text ends in the middle of a value"
                : e.getOriginalMessage().replaceAll("Source: [^;]*; |: enable `.*| \\(not recognized as one.*", "");
        return new BadValueException("not valid JSON" + where(e.getLocation()) + ": " + reason);
    }

    private @Nullable Object readValue(int depth) throws IOException {
        if (forSink && ++values * VALUE_HEAP_BYTES > Limits.RECORD_HEAP_BYTES) {
            throw new BadValueException(
                    "the JSON has over " + (values - 1) + " values, which is " + Limits.tooMuchForHeap());
        }
        return switch (parser.currentToken()) {
            case START_OBJECT -> readObject(Limits.deeperValue(depth));
            case START_ARRAY -> readArray(Limits.deeperValue(depth));
            case VALUE_STRING -> parser.getTextLength() > STREAMED_BYTES ? readLongText() : parser.getText();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_NUMBER_INT -> forSink ? readLongOrText() : parser.getNumberValue();
            case VALUE_NUMBER_FLOAT -> forSink ? new NumberText(parser.getText()) : readFraction();
            default -> null;
        };
    }

    /** Jackson would gather the text in a builder, and so hold up to three times its size more. */
    private String readLongText() throws IOException {
        List<String> pieces = new ArrayList<>();
        parser.getText(new StringWriter(0) {
            @Override
            public void write(char[] piece, int from, int length) {
                pieces.add(new String(piece, from, length));
            }

            @Override
            public void write(String whole) {
                pieces.add(whole);
            }
        });
        return String.join("", pieces);
    }

    private Object readLongOrText() throws IOException {
        return parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                ? new NumberText(parser.getText())
                : (Object) parser.getLongValue();
    }

    /** A {@link BigDecimal} has no negative zero, so that one value becomes a double. */
    private Object readFraction() throws IOException {
        try {
            BigDecimal exact = parser.getDecimalValue();
            return exact.signum() == 0 && parser.getText().startsWith("-") ? (Object) (-0.0) : exact;
        } catch (NumberFormatException e) {
            throw new BadValueException(
                    "the exponent of " + BadValueException.quote(parser.getText()) + " is too large");
        }
    }

    private Map<String, @Nullable Object> readObject(int depth) throws IOException {
        // The converter starts small, so that a message of many tiny objects cannot take much heap.
        Map<String, @Nullable Object> object = new LinkedHashMap<>(forSink ? 16 : 2);
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            if (object.containsKey(name)) {
                throw forSink
                        ? new BadValueException("the JSON has the key " + BadValueException.quote(name)
                                + " twice in one object, and only one value could land; fix the producer")
                        : new BadValueException("the key is given twice").inField(name);
            }
            parser.nextToken();
            try {
                object.put(name, readValue(depth));
            } catch (BadValueException e) {
                throw forSink ? e : e.inField(name);
            }
        }
        return object;
    }

    private List<@Nullable Object> readArray(int depth) throws IOException {
        List<@Nullable Object> array = forSink ? new ArrayList<>() : new ArrayList<>(0);
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            try {
                array.add(readValue(depth));
            } catch (BadValueException e) {
                throw forSink ? e : e.inItem(array.size());
            }
        }
        return array;
    }

    private static String where(@Nullable JsonLocation location) {
        return location == null ? "" : " at line " + location.getLineNr() + ", column " + location.getColumnNr();
    }

    private static BadValueException badRecord(String why) {
        return new BadValueException("the value is not one JSON value: " + why
                + ". Fix the producer, or set input.parse.json=false to land it as one column");
    }
}
