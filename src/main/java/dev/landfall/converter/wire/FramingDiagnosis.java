package dev.landfall.converter.wire;

import dev.landfall.avro.Frame;
import dev.landfall.avro.WindowedKey;
import dev.landfall.base.bytes.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Guesses which producer framed a message that could not be read, so that the error names a cause and a fix. A guess
 * changes only the error's text, and quotes nothing of the message. Each completes "it is probably ...".
 */
record FramingDiagnosis(boolean key, @Nullable Headers headers, byte[] message) {
    private static final int SNIFFED_BYTES = 64;
    private static final int GLUE_PREFIX_BYTES = 18;
    private static final int SINGLE_OBJECT_PREFIX_BYTES = 10;

    /** The header in which Confluent's serializers may put the prefix. */
    static String idHeader(boolean key) {
        return key ? "__key_schema_id" : "__value_schema_id";
    }

    /** Why the message has no prefix, as a whole clause with its own "it is". */
    String withoutPrefix() {
        return fromHeaders()
                .or(this::fromMagicBytes)
                .or(this::fromTimesAtEnd)
                .map(guess -> "it is probably " + guess)
                .orElseGet(this::fromContent);
    }

    /** For a prefix that the registry does not know. */
    Optional<String> withUnknownPrefix(Frame frame) {
        return fromHeaders().or(() -> fromIdZero(frame)).or(() -> fromBody(frame));
    }

    /** For a body that does not fit its schema. {@code readable} tries the message with its end cut off. */
    Optional<String> withUnreadableBody(Frame frame, Predicate<byte[]> readable) {
        return Arrays.stream(WindowedKey.values())
                .filter(kind -> message.length >= bodyStart(frame) + kind.suffixLength())
                .filter(kind -> key || kind.hasTimesBefore(message, message.length))
                .filter(kind -> readable.test(Arrays.copyOf(message, message.length - kind.suffixLength())))
                .map(WindowedKey::explain)
                .findFirst()
                .or(this::fromHeaders)
                .or(this::fromTwoPrefixes)
                .or(() -> fromBody(frame));
    }

    private Optional<String> fromHeaders() {
        String apicurio = key ? "apicurio.key." : "apicurio.value.";
        if (header(apicurio + "globalId") != null || header(apicurio + "contentId") != null) {
            return Optional.of("from Apicurio's serializer, with its ID in a header; in the producer, set"
                    + " apicurio.registry.headers.enabled=false and apicurio.registry.as-confluent=true");
        }
        byte[] contentType = key ? null : header("content-type");
        if (contentType != null && new String(contentType, StandardCharsets.UTF_8).startsWith("avro/binary+")) {
            return Optional.of("framed for Azure Schema Registry, with its ID in a header; use Azure's converter");
        }
        return Optional.empty();
    }

    private Optional<String> fromTwoPrefixes() {
        return header(idHeader(key)) == null || Frame.of(message) == null
                ? Optional.empty()
                : Optional.of("a message with both a prefix and the header " + idHeader(key)
                        + ", copied from another topic; have the producer drop that header");
    }

    private Optional<String> fromMagicBytes() {
        if (startsWith('O', 'b', 'j', 1)) {
            return Optional.of("an Avro container file; send each of its records as a message");
        }
        if (startsWith(0xC3, 1) && message.length >= SINGLE_OBJECT_PREFIX_BYTES) {
            return Optional.of("Avro's single-object encoding, which has a fingerprint in place of an ID; have the"
                    + " producer use a registry's serializer");
        }
        // The second byte is Glue's compression: none, or zlib.
        if ((startsWith(3, 0) || startsWith(3, 5)) && message.length >= GLUE_PREFIX_BYTES) {
            return Optional.of("framed for AWS Glue Schema Registry; use Glue's converter");
        }
        if (startsWith(0x1F, 0x8B, 8)) {
            return Optional.of("compressed with gzip; have the producer set compression.type instead");
        }
        return Optional.empty();
    }

    private Optional<String> fromTimesAtEnd() {
        return Arrays.stream(WindowedKey.values())
                .filter(kind -> kind.hasTimesBefore(message, message.length))
                .map(WindowedKey::explain)
                .findFirst();
    }

    /** No registry gives out ID 0, but a small number of eight bytes starts with those zeros. */
    private Optional<String> fromIdZero(Frame frame) {
        if (frame.guid() != null || frame.id() != 0 || bodyStart(frame) == 0 || message.length < Long.BYTES) {
            return Optional.empty();
        }
        if (message.length == Long.BYTES) {
            return Optional.of("a number of 8 bytes; read it with org.apache.kafka.connect.converters.LongConverter");
        }
        return fromTimesAtEnd()
                .or(() -> Optional.of("framed with Apicurio's 8-byte ID; in the producer, set"
                        + " apicurio.registry.as-confluent=true and apicurio.registry.use-id=contentId"));
    }

    /**
     * Confluent's Avro, JSON Schema and Protobuf serializers write the same prefix, so only the body tells them apart.
     */
    private Optional<String> fromBody(Frame frame) {
        int start = bodyStart(frame);
        int end = message.length;
        boolean bracketed = end - start >= 2
                && ((message[start] == '{' && message[end - 1] == '}')
                        || (message[start] == '[' && message[end - 1] == ']'));
        if (bracketed && Utf8.isValid(message, start, end)) {
            return Optional.of("from Confluent's JSON Schema serializer; use a converter for JSON Schema");
        }
        return ProtobufBody.matches(message, start)
                ? Optional.of("from Confluent's Protobuf serializer; use a converter for Protobuf. If it is Avro, point"
                        + " the converter at the producer's registry")
                : Optional.empty();
    }

    private String fromContent() {
        if (message.length == 0) {
            return "it is empty, so too short; a tombstone must be null";
        }
        if (message[0] == 0 || message[0] == 1) {
            return "it is too short, with " + message.length + " bytes; a number needs a converter for numbers";
        }
        int first = -1;
        for (int i = 0; i < Math.min(message.length, SNIFFED_BYTES); i++) {
            byte next = message[i];
            if (next >= 0 && next < ' ' && next != '\t' && next != '\r' && next != '\n') {
                return "it is probably Avro without a prefix, or another binary format such as Protobuf; check the"
                        + " producer's serializer, and whether the ID was in a header that was dropped ("
                        + idHeader(key)
                        + ")";
            }
            if (first < 0 && next > ' ') {
                first = next;
            }
        }
        if (first == '{' || first == '[' || first == '"') {
            return "it is probably JSON; read it with org.apache.kafka.connect.json.JsonConverter";
        }
        return Utf8.isValid(message, 0, message.length)
                ? "it is probably plain text; read it with org.apache.kafka.connect.storage.StringConverter"
                : "it is probably another binary format; check the producer's serializer";
    }

    private int bodyStart(Frame frame) {
        return header(idHeader(key)) == null ? frame.length() : 0;
    }

    private byte @Nullable [] header(String name) {
        Header header = headers == null ? null : headers.lastHeader(name);
        return header == null ? null : header.value();
    }

    private boolean startsWith(int... start) {
        for (int i = 0; i < start.length; i++) {
            if (i == message.length || message[i] != (byte) start[i]) {
                return false;
            }
        }
        return true;
    }
}
