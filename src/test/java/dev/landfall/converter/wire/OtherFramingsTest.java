package dev.landfall.converter.wire;

import static dev.landfall.converter.Messages.json;
import static dev.landfall.converter.Messages.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.converter.LandfallAvroConverter;
import dev.landfall.converter.Messages;
import dev.landfall.converter.StubServer;
import dev.landfall.converter.StubServer.Reply;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.errors.DataException;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the error says of a message that another serializer framed. ID 1 is known, and {@code 046869} is "hi". */
class OtherFramingsTest {
    private static final String SCHEMA = record("{'name':'a','type':'string'}");
    private static final String TIME = "000001948801c000";
    private static final String UUID = "3f2a6c1e9b7d4e05a1c48d2b7e6f9a30";

    private static AbstractThrowableAssert<?, ?> refusal(boolean key, String format, Headers headers, String hex) {
        var converter = new LandfallAvroConverter();
        converter.configure(
                Map.of("schema.registry.type", "inline", "inline.1", SCHEMA, "payload.format", format), key);
        byte[] message = bytes(hex);
        return assertThatThrownBy(() -> converter.toConnectData("t", headers, message))
                .isInstanceOf(DataException.class);
    }

    private static byte[] bytes(String hex) {
        return HexFormat.of()
                .parseHex(hex.replace("TIME", TIME).replace("UUID", UUID).replace(" ", ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            00 00000001 046869 TIME             | windowed key of Kafka Streams or ksqlDB
            00 00000001 046869 TIME TIME        | session-windowed key
            00 00000001 046869 TIME 00000000    | window store's changelog
            757365722d37 TIME                   | windowed key of Kafka Streams or ksqlDB
            757365722d37 TIME TIME              | session-windowed key
            000000000000002a TIME               | windowed key of Kafka Streams or ksqlDB
            000000000000002a                    | LongConverter
            00 0000000000000001 046869          | Apicurio's 8-byte ID
            00 00000001 00 0a026869 1005        | Protobuf
            00 00000009 00 0a026869 1005        | Protobuf
            00 00000009 0202 089601             | Protobuf
            00 00000001 7b2261223a317d          | JSON Schema
            00 00000009 7b2261223a317d          | JSON Schema
            03 00 UUID 046869                   | AWS Glue
            03 05 UUID 789c63c9c8040001         | AWS Glue
            c301 8f5c393f1ad57572 046869        | single-object encoding
            4f626a01 04166176726f2e736368656d61 | Avro container file
            1f8b0800000000000003                | compressed with gzip
            7b2261223a317d                      | JsonConverter
            046869                              | a header that was dropped
            """)
    void namesTheFraming(String hex, String cause) {
        for (String format : new String[] {"struct", "json"}) {
            refusal(true, format, null, hex).hasMessageContaining(cause).hasMessageNotContaining("another registry");
            refusal(false, format, null, hex).hasMessageContaining(cause).hasMessageNotContaining("another registry");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "00 00000009 046869",
        "00 00000009 00 046869",
        "00 00000001 046869 02",
        "00 00000001 046869 1f85eb51b81e0940"
    })
    void plainAvroOfAnotherSchemaIsNotTakenForAFraming(String hex) {
        refusal(false, "struct", null, hex).hasMessageContaining("probably another registry's ID");
    }

    @Test
    void anyEightBytesAfterAKeyAreAWindow() {
        refusal(true, "struct", null, "00 00000001 046869 1f85eb51b81e0940")
                .hasMessageContaining("8 bytes are left over")
                .hasMessageContaining("windowed key")
                .hasMessageContaining("ByteArrayConverter");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            apicurio.value.globalId  | 7               | 046869             | apicurio.registry.headers.enabled=false
            apicurio.value.contentId | 7               | 00 00000009 02     | apicurio.registry.headers.enabled=false
            apicurio.key.globalId    | 7               | 046869             | a header that was dropped
            content-type             | avro/binary+a1  | 046869             | Azure
            __value_schema_id        | AAAAAAE=        | 046869             | header.converter
            """)
    void namesAHeaderThatHoldsTheId(String name, String value, String hex, String cause) {
        Headers headers = new RecordHeaders().add(name, value.getBytes(StandardCharsets.UTF_8));

        refusal(false, "struct", headers, hex).hasMessageContaining(cause);
    }

    @Test
    void namesAnIdHeaderBesideAPrefix() {
        Headers headers = new RecordHeaders().add("__value_schema_id", bytes("00 00000001"));

        refusal(false, "struct", headers, "00 00000001 046869")
                .hasMessageContaining("both a prefix and the header __value_schema_id");
    }

    @Test
    void aGuidInAHeaderIsReadOrItsLackIsNamed() throws IOException {
        Headers headers = new RecordHeaders().add("__value_schema_id", bytes("01 UUID"));
        refusal(false, "struct", headers, "046869").hasMessageContaining("the inline registry has no schema GUIDs");

        try (StubServer registry = new StubServer(request -> new Reply(404, json("{'error_code':404}")))) {
            var converter = Messages.converter(
                    Map.of("schema.registry.url", registry.url(), "schema.registry.outage.timeout.ms", "0"));
            assertThatThrownBy(() -> converter.toConnectData("t", headers, bytes("046869")))
                    .isInstanceOf(Error.class)
                    .hasMessageContaining("names its schema by a GUID, which needs Confluent's registry 8");

            registry.handler = StubServer::strings;
            assertThat(converter.toConnectData("t", headers, bytes("046869")).value())
                    .isEqualTo("hi");
        }
    }
}
