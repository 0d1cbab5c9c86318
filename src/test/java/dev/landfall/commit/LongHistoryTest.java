package dev.landfall.commit;

import static dev.landfall.sink.TestSink.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.base.Digests;
import dev.landfall.json.JsonTrees;
import dev.landfall.sink.Data;
import dev.landfall.sink.TestSink;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ledgers whose schemas outgrow the first format. */
class LongHistoryTest {
    @TempDir
    Path dir;

    /** Each takes about 130 KB in a ledger. */
    private static SchemaAndValue wide(int variant) {
        SchemaBuilder columns = SchemaBuilder.struct().field("variant" + variant, Schema.INT32_SCHEMA);
        IntStream.range(1, 2_500).forEach(column -> columns.field("column" + column, Schema.OPTIONAL_INT32_SCHEMA));
        return Data.struct(columns.build(), variant);
    }

    private Path ledger() {
        return dir.resolve("_landfall/ledgers/orders.json");
    }

    private ObjectNode stored() {
        return (ObjectNode) TestSink.json(TestSink.read(ledger()));
    }

    private Path annex() {
        return dir.resolve("_landfall/schemas/orders/" + stored().get("annex").asText());
    }

    private ObjectNode annexed() throws IOException {
        try (InputStream text = new GZIPInputStream(Files.newInputStream(annex()))) {
            return (ObjectNode) JsonTrees.MAPPER.readTree(text);
        }
    }

    private TestSink landVariants(int count) {
        TestSink sink = new TestSink(dir);
        IntStream.range(0, count).forEach(variant -> sink.put(wide(variant)).flush());
        return sink;
    }

    @Test
    void aLedgerKeepsTheFirstFormatUpToHalfAMegabyte() throws IOException {
        TestSink sink = landVariants(3);
        assertThat(stored().get("formatVersion").asInt()).isOne();
        assertThat(Files.size(ledger())).isBetween(390_000L, 512L << 10);
        assertThat(dir.resolve("_landfall/schemas")).doesNotExist();

        Files.writeString(
                ledger(),
                stored().put("later", "kept").toString().replace("\"version\":1,", "\"version\":1,\"later\":1,"));
        sink.put(wide(3)).flush();
        assertThat(stored().get("formatVersion").asInt()).isEqualTo(2);
        assertThat(Files.size(ledger())).isLessThan(1000);
        assertThat(stored().get("later").asText()).isEqualTo("kept");
        assertThat(annexed().at("/versions/0/later").asInt()).isOne();
    }

    @Test
    void oldVersionsLoseTheirColumnsAndKeepTheirNumbers() throws IOException {
        landVariants(12);
        Path annex = annex();
        TestSink sink =
                new TestSink(dir).seek(12).put(wide(0)).flush().put(wide(11)).flush();

        assertThat(sink.versions(TOPIC).subList(10, 14)).containsExactly("11", "12", "1", "12");
        assertThat(annex()).as("no version was added").isEqualTo(annex);
        assertThat(annexed().get("versions").valueStream().filter(version -> version.has("columns")))
                .hasSize(8);
    }

    @Test
    void aHugeLedgerOfTheFirstFormatOpensAndShrinks() throws IOException {
        landVariants(1);
        ObjectNode ledger = stored();
        String first = ledger.at("/versions/0").toString();
        for (int variant = 1; variant < 40; variant++) {
            ObjectNode version = (ObjectNode) TestSink.json(first.replace("variant0", "variant" + variant));
            ledger.withArray("versions").add(version.put("version", variant + 1));
        }
        Files.writeString(ledger(), ledger.toString());

        TestSink sink = new TestSink(dir).put(wide(0), wide(7), wide(40)).flush();
        assertThat(sink.versions(TOPIC)).containsExactly("1", "8", "41");
        assertThat(Files.size(ledger())).isLessThan(1000);
    }

    @Test
    void versionsPastTenThousandAreForgottenAndNumbersStillRise() throws IOException {
        new TestSink(dir).put(Data.fields("c0", 0)).flush();
        ObjectNode ledger = stored();
        String first = ledger.at("/versions/0").toString();
        for (int variant = 1; variant < 10_000; variant++) {
            ledger.withArray("versions")
                    .add(((ObjectNode) TestSink.json(first.replace("c0", "c" + variant))).put("version", variant + 1));
        }
        Files.writeString(ledger(), ledger.toString());

        TestSink sink = new TestSink(dir)
                .seek(1)
                .put(Data.fields("new", 0))
                .flush()
                .put(Data.fields("c5", 0), Data.fields("c0", 0))
                .flush();
        assertThat(sink.versions(TOPIC)).containsExactly("1", "10001", "6", "10002");
        assertThat(annexed().get("versions")).hasSize(10_000);
    }

    @Test
    void aLedgerThatIsLargeOnlyForItsMarksKeepsTheFirstFormat() throws IOException {
        new TestSink(dir).put(Data.fields("id", 0)).flush();
        ObjectNode ledger = stored();
        JsonNode mark = ledger.at("/marks/lake/orders/0");
        IntStream.range(1, 6_000)
                .forEach(partition -> ledger.withObject("/marks/lake/orders").set("" + partition, mark));
        Files.writeString(ledger(), ledger.toString());

        new TestSink(dir).seek(1).put(Data.fields("id", 1)).flush();
        assertThat(Files.size(ledger())).isGreaterThan(512L << 10);
        assertThat(stored().get("formatVersion").asInt()).isOne();
    }

    @Test
    void anAnnexKeepsUnknownKeysAndANewerOneIsRefused() throws IOException {
        TestSink sink = landVariants(4);
        replaceAnnex(annexed().put("later", "kept"));
        sink.put(wide(4)).flush();
        assertThat(annexed().get("later").asText()).isEqualTo("kept");

        replaceAnnex(annexed().put("formatVersion", 2));
        assertThatThrownBy(sink.put(wide(4))::flush)
                .hasMessageContainingAll(annex().toString(), "has format version 2");
    }

    @Test
    void aMissingOrChangedAnnexStopsTheTask() throws IOException {
        landVariants(4);
        Path annex = annex();
        write(annex, JsonTrees.bytes(annexed().put("changed", true)));
        assertThatThrownBy(new TestSink(dir).put(wide(0))::flush).hasMessageContaining(annex + " is damaged");

        Files.delete(annex);
        assertThatThrownBy(new TestSink(dir).put(wide(0))::flush)
                .hasMessageContaining("its annex " + annex + " is missing");
    }

    private void replaceAnnex(ObjectNode annex) throws IOException {
        byte[] text = JsonTrees.bytes(annex);
        Files.writeString(
                ledger(), stored().put("annex", Digests.sha256Hex(text)).toString());
        write(annex(), text);
    }

    private static void write(Path annex, byte[] text) throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(annex))) {
            out.write(text);
        }
    }
}
