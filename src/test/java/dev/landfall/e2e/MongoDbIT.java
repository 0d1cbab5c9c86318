package dev.landfall.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.testing.AvroMessages;
import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.Downloads;
import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.LandedFiles.DataFile;
import dev.landfall.testing.ManualPage;
import dev.landfall.testing.MongoServer;
import dev.landfall.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.bson.Document;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;
import org.bson.types.Binary;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From MongoDB through Debezium and the sink, whole and flattened as docs/mongodb.md says, and back to its documents. */
class MongoDbIT {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final JsonWriterSettings WITH_TYPES =
            JsonWriterSettings.builder().outputMode(JsonMode.EXTENDED).build();
    private static final ManualPage PAGE = ManualPage.named("mongodb");

    private static MongoServer server;
    private static ConnectWorker worker;
    private static MongoShop shop;
    private static ChangeStream whole;
    private static ChangeStream flattened;
    private static long rowsToLand;

    /**
     * How a flattened field is compared.
     *
     * @param inDuckDb SQL, with @ for the column
     * @param text the field's value as that SQL must give it
     * @param spelling removes what differs only in spelling
     */
    private record Form(String inDuckDb, Function<Object, String> text, UnaryOperator<String> spelling) {
        static final Form TEXT = new Form("@", Object::toString, text -> text);
        static final Form REAL = new Form("@", Object::toString, Form::real);
        static final Form INSTANT =
                new Form("epoch_ms(@)", date -> String.valueOf(((Date) date).getTime()), text -> text);
        static final Form BYTES = new Form(
                "hex(@)", bytes -> HexFormat.of().withUpperCase().formatHex(((Binary) bytes).getData()), text -> text);
        static final Form NESTED =
                new Form("@::JSON", value -> Sandbox.unchecked(() -> JSON.writeValueAsString(value)), Form::json);

        static Form of(String field) {
            return switch (field) {
                case "weight", "rate" -> REAL;
                case "placed_at" -> INSTANT;
                case "photo" -> BYTES;
                case "address", "lines", "sizes" -> NESTED;
                default -> TEXT;
            };
        }

        private static String real(String text) {
            return Double.valueOf(text.replace("nan", "NaN").replace("inf", "Infinity"))
                    .toString();
        }

        private static String json(String text) {
            return Sandbox.unchecked(() -> JSON.readTree(text)).toString();
        }
    }

    @BeforeAll
    static void stream() throws IOException {
        server = new MongoServer();
        long seed = Long.getLong("seed", 20_250_121);
        System.out.println("-Dseed=" + seed);
        String prepare = PAGE.section("The server").blocks().get(0).replaceFirst("(?s)db.runCommand\\((.*)\\)", "$1");
        shop = new MongoShop(server.client(), prepare, seed);
        // Debezium 3.6 calls a class that Kafka 4.4 no longer has.
        worker = ConnectWorker.builder(KafkaBroker.shared())
                .kafkaVersion("3.9")
                .plugin(Downloads.folder("debezium-mongodb"))
                .start();
        whole = start("mongo", PAGE.section("Whole documents"));
        flattened = start("mongoflat", PAGE.section("Flattened documents"));
        rowsToLand = MongoShop.COLLECTIONS.size() * MongoShop.FIRST_DOCUMENTS;
        awaitRows();

        rowsToLand += shop.change(3000);
        shop.addField();
        rowsToLand += shop.change(3000);
        awaitRows();
        shop.widenFields();
        rowsToLand += shop.change(4000);
        awaitRows();
    }

    private static ChangeStream start(String prefix, ManualPage section) throws IOException {
        Map<String, String> source = Sinks.parse(
                "connector.class=io.debezium.connector.mongodb.MongoDbConnector",
                "mongodb.connection.string=" + server.connectionString(),
                "database.include.list=shop");
        source.putAll(section.settings(0));
        Map<String, String> sink = section.settings(1);
        Path catalog = AvroMessages.catalog(Map.of());
        Files.writeString(
                catalog.resolve("standalone/registry.json"),
                "{\"formatVersion\": 1, \"type\": \"standalone\", \"compatibility\": \"NONE\"}");
        List.of(source, sink).forEach(settings -> settings.putAll(Sinks.avro("schema.catalog.url", catalog)));
        List<String> collections =
                MongoShop.COLLECTIONS.stream().map(name -> "shop." + name).toList();
        return new ChangeStream(worker, prefix, collections, source, sink, ChangeStream.csvAndParquet());
    }

    private static void awaitRows() {
        whole.awaitRows(rowsToLand);
        flattened.awaitRows(rowsToLand);
    }

    @AfterAll
    static void cleanUp() {
        if (worker != null) {
            worker.close();
        }
        if (server != null) {
            server.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void theDocumentedScriptRebuildsEveryDocumentWithItsTypes(String format) throws SQLException {
        for (String collection : MongoShop.COLLECTIONS) {
            try (var loader = LoadedTable.byScript(whole.target(format).root().resolve("shop." + collection))) {
                loader.assertSame(
                        List.of("id", "document"),
                        loader.rows(List.of("id", "document")).stream()
                                .map(row -> List.of(
                                        Document.parse("{_id: " + row.get(0) + "}")
                                                .toJson(WITH_TYPES),
                                        Document.parse(row.get(1)).toJson(WITH_TYPES)))
                                .toList(),
                        shop.documents(collection).stream()
                                .map(document -> List.of(
                                        new Document("_id", document.get("_id")).toJson(WITH_TYPES),
                                        document.toJson(WITH_TYPES)))
                                .toList());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void theDocumentedScriptRebuildsEveryFlattenedField(String format) throws SQLException {
        for (String collection : MongoShop.COLLECTIONS) {
            List<Document> documents = shop.documents(collection);
            List<String> fields = documents.stream()
                    .flatMap(document -> document.keySet().stream())
                    .distinct()
                    .toList();
            try (var loader =
                    LoadedTable.byScript(flattened.target(format).root().resolve("shop." + collection))) {
                assertThat(loader.columns())
                        .filteredOn(column -> !column.startsWith("__"))
                        .containsExactlyInAnyOrderElementsOf(
                                fields.stream().map(MongoDbIT::column).toList());
                List<List<String>> rebuilt = loader.rows(fields.stream()
                        .map(field -> Form.of(field).inDuckDb().replace("@", column(field)))
                        .toList());
                List<List<String>> stored = documents.stream()
                        .map(document -> fields.stream()
                                .map(field -> document.get(field) == null
                                        ? null
                                        : Form.of(field).text().apply(document.get(field)))
                                .toList())
                        .toList();
                loader.assertSame(fields, comparable(rebuilt, fields), comparable(stored, fields));
            }
        }
    }

    /** As the page's converter setting renames it. */
    private static String column(String field) {
        return field.replace('-', '_');
    }

    private static List<List<String>> comparable(List<List<String>> rows, List<String> fields) {
        return rows.stream()
                .map(row -> IntStream.range(0, fields.size())
                        .mapToObj(i -> row.get(i) == null
                                ? null
                                : Form.of(fields.get(i)).spelling().apply(row.get(i)))
                        .toList())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void everyChangeLandsOnceAndFlattenedOnesMakeFewVersions(String format) {
        assertLanded(whole.target(format).check(), 1);
        // Three fields widen, and the first batches may each meet a field that the others lacked.
        assertLanded(flattened.target(format).check(), 6);
    }

    private static void assertLanded(List<DataFile> files, int mostVersions) {
        assertThat(files.stream().mapToLong(DataFile::recordCount).sum()).isEqualTo(rowsToLand);
        assertThat(files.stream()
                        .mapToInt(
                                file -> file.dfm().at("/dataInfo/tableVersion").asInt())
                        .max()
                        .orElseThrow())
                .isBetween(1, mostVersions);
        assertThat(files.size())
                .as("files, where each switch of schema would make thousands")
                .isLessThan(1000);
    }
}
