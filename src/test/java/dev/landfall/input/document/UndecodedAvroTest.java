package dev.landfall.input.document;

import static dev.landfall.converter.Messages.message;
import static dev.landfall.converter.Messages.record;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.converter.Messages;
import dev.landfall.sink.TestSink;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With {@code payload.format=avro} the sink, not the converter, is the first to read a message. */
class UndecodedAvroTest {
    private static final String ID = record("{'name':'id','type':'int'}");

    @TempDir
    Path lake;

    private static SchemaAndValue undecoded(String schema, String bodyHex) {
        try (var converter = Messages.converter(
                Map.of("schema.registry.type", "inline", "inline.1", schema, "payload.format", "avro"))) {
            return converter.toConnectData(TestSink.TOPIC, message(1, bodyHex));
        }
    }

    @Test
    void aWindowedKeyIsNamed() {
        try (TestSink sink = new TestSink(lake, "kafka.columns=key", "errors.tolerance=all")) {
            sink.putKeyed(undecoded(ID, "02" + "000001948801c000"), undecoded(ID, "02"))
                    .flush();

            assertThat(sink.deadLetters).singleElement().asString().contains("8 bytes follow", "a windowed key");
        }
    }

    @Test
    void aScaleSpeltAsAFractionIsKept() {
        String price =
                record("{'name':'price','type':{'type':'bytes','logicalType':'decimal','precision':9.0,'scale':2.0}}");
        try (TestSink sink = new TestSink(lake)) {
            sink.put(undecoded(price, "027d")).flush();

            assertThat(sink.rows("orders").get(0).get("price").asText()).isEqualTo("1.25");
        }
    }
}
