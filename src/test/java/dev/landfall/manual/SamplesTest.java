package dev.landfall.manual;

import static dev.landfall.sink.Data.struct;
import static dev.landfall.sink.TestSink.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.converter.LandfallAvroConverter;
import dev.landfall.sink.Data;
import dev.landfall.sink.LandfallSinkConnector;
import dev.landfall.sink.TestSink;
import dev.landfall.testing.ManualPage;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the README's connector on a few of Debezium's events, and compares what lands with the manual's samples. */
class SamplesTest {
    private static final ManualPage README = ManualPage.named("../README").section("What lands");
    private static final String LOAD = "sales.orders";
    private static final String CHANGES = "sales.orders__ct";
    private static final long START = Instant.parse("2025-01-21T08:30:15Z").toEpochMilli();
    private static final long PLACED = Instant.parse("2025-01-20T17:45:00Z").toEpochMilli();

    private static final Schema KEY =
            SchemaBuilder.struct().field("id", Schema.INT32_SCHEMA).build();
    private static final Schema ROW = SchemaBuilder.struct()
            .optional()
            .field("id", Schema.INT32_SCHEMA)
            .field(
                    "total",
                    Decimal.builder(2)
                            .parameter("connect.decimal.precision", "12")
                            .build())
            .field(
                    "placed_at",
                    SchemaBuilder.int64().name("io.debezium.time.Timestamp").build())
            .build();

    @TempDir
    Path lake;

    private final Map<String, String> settings = new HashMap<>();
    private TestSink sink;
    private String targetInReadme;
    private long events;

    @BeforeEach
    void landTheExample() {
        JsonNode connector = json(README.blocks().get(0));
        connector.get("config").forEachEntry((key, value) -> settings.put(key, value.asText()));
        settings.put("name", connector.get("name").asText());
        targetInReadme = settings.put("target.url", lake.toString());
        sink = new TestSink(
                lake, settings.entrySet().stream().map(Object::toString).toArray(String[]::new));

        send("r", 1, null, order(1, "19.90", PLACED));
        send("r", 2, null, order(2, "5.00", PLACED + 60_000));
        send("c", 3, null, order(3, "42.00", START + 2000));
        send("u", 1, order(1, "19.90", PLACED), order(1, "24.90", PLACED));
        send("d", 2, order(2, "5.00", PLACED + 60_000), null);
        sink.put(settings.get("topics"), 0, struct(KEY, 2), SchemaAndValue.NULL).flush();
    }

    @AfterEach
    void stop() {
        sink.close();
    }

    private static Object order(int id, String total, long placedAt) {
        return struct(ROW, id, new BigDecimal(total), placedAt).value();
    }

    /** Events are a second apart. The second one ends the snapshot. */
    private void send(String op, int id, Object before, Object after) {
        boolean snapshot = op.equals("r");
        SchemaAndValue source = Data.fields(
                "connector", "mysql",
                "name", "shop",
                "db", "sales",
                "table", "orders",
                "snapshot", snapshot ? (events == 0 ? "first" : "last") : "false",
                "ts_ms", START + 1000 * events,
                "file", "binlog.000003",
                "pos", snapshot ? 400 : 400 * events);
        SchemaAndValue envelope = Data.fields(
                "before",
                new SchemaAndValue(ROW, before),
                "after",
                new SchemaAndValue(ROW, after),
                "source",
                source,
                "op",
                op);
        events++;
        sink.put(settings.get("topics"), 0, struct(KEY, id), envelope);
    }

    @Test
    void theReadmesConnectorIsValid() {
        assertThat(settings)
                .containsEntry("connector.class", LandfallSinkConnector.class.getName())
                .containsEntry("key.converter", LandfallAvroConverter.class.getName())
                .containsEntry("value.converter", LandfallAvroConverter.class.getName());
        assertThat(new LandfallSinkConnector().validate(settings).configValues())
                .allSatisfy(value -> assertThat(value.errorMessages()).isEmpty());
    }

    @Test
    void theReadmesTreeLands() {
        List<String> shown =
                README.blocks().get(1).lines().map(line -> line.split(" ")[0]).toList();

        assertThat(shown).last().isEqualTo("_landfall/");
        assertThat(lake.resolve("_landfall")).isDirectory();
        assertThat(sink.tree()).isEqualTo(shown.subList(0, shown.size() - 1));
    }

    @Test
    void theReadmesShortDfmIsPartOfTheOneThatLands() {
        assertIsPart(json(README.blocks().get(2)), sink.dfms(LOAD).get(0), "");
    }

    /** Objects may leave out keys. Arrays are shown in full. */
    private static void assertIsPart(JsonNode shown, JsonNode landed, String path) {
        if (shown.isObject()) {
            shown.forEachEntry((key, value) -> assertIsPart(value, landed.path(key), path + "/" + key));
        } else if (shown.isArray()) {
            assertThat(shown.size()).as(path).isEqualTo(landed.size());
            for (int i = 0; i < shown.size(); i++) {
                assertIsPart(shown.get(i), landed.get(i), path + "/" + i);
            }
        } else {
            assertThat(shown).as(path).isEqualTo(landed);
        }
    }

    @Test
    void theWholeDfmLands() {
        JsonNode shown =
                json(ManualPage.named("dfm").section("An example").blocks().get(0));
        JsonNode landed = sink.dfms(LOAD).get(0);

        // These differ from run to run: the temporary folder, the host, and a random token.
        String location = landed.at("/fileInfo/location").asText();
        assertThat(location).endsWith(lake.resolve(LOAD).toString());
        ((ObjectNode) landed.get("fileInfo")).put("location", targetInReadme + "/" + LOAD);
        ((ObjectNode) landed.get("taskInfo")).replace("replicationServer", shown.at("/taskInfo/replicationServer"));
        assertThat(shown.at("/landfallInfo/batch").asText())
                .hasSameSizeAs(landed.at("/landfallInfo/batch").asText());
        ((ObjectNode) landed.get("landfallInfo")).replace("batch", shown.at("/landfallInfo/batch"));

        assertThat(shown.toPrettyString()).isEqualTo(landed.toPrettyString());
    }

    @Test
    void theRowsOfTheLoadAndOfTheChangesLand() {
        List<String> shown =
                ManualPage.named("change-streams").section("An example").blocks();

        assertThat(shown)
                .containsExactly(
                        TestSink.read(sink.dataFiles(LOAD).get(0)),
                        TestSink.read(sink.dataFiles(CHANGES).get(0)));
    }

    /** Each row names Debezium's type and what it sends, then the type in the .dfm and the text in CSV. */
    @Test
    void mySqlsDatesAndTimesLandAsItsPageSays(@TempDir Path other) {
        ManualPage page = ManualPage.named("mysql");
        List<List<String>> rows = page.section("Dates and times").table();
        assertThat(rows).isNotEmpty();
        String timeSetting =
                "types.time=" + page.section("Settings").settings(1).get("types.time");

        try (TestSink times = new TestSink(other, timeSetting)) {
            for (int i = 0; i < rows.size(); i++) {
                List<String> row = rows.get(i);
                List<String> sent = ManualPage.code(row.get(1));
                String topic = "row" + i;
                times.put(topic, 0, SchemaAndValue.NULL, Data.fields("v", debezium(sent.get(0), sent.get(1))))
                        .flush();

                assertThat(times.columns(topic)).as("%s", row).containsExactly("v " + row.get(2));
                assertThat(times.show(topic, "v")).as("%s", row).isEqualTo(ManualPage.code(row.get(3)));
            }
        }
    }

    private static SchemaAndValue debezium(String type, String text) {
        Object value = switch (type) {
            case "ZonedTimestamp" -> text;
            case "Date", "Year" -> Integer.valueOf(text);
            default -> Long.valueOf(text);
        };
        Schema schema = SchemaBuilder.type(ConnectSchema.schemaType(value.getClass()))
                .name("io.debezium.time." + type)
                .build();
        return new SchemaAndValue(schema, value);
    }
}
