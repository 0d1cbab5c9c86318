package dev.landfall.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.testing.AvroMessages;
import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.DuckDb;
import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.LandedFiles;
import dev.landfall.testing.LandedFiles.DataFile;
import dev.landfall.testing.S3Server;
import dev.landfall.testing.Sandbox;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From PostgreSQL through Debezium, Avro and the sink to the script in docs/loading.md, and back to equal tables. */
class ChangeStreamIT {
    private static final String SOURCE = "pg-source";
    private static final Map<String, LandedFiles> TARGETS = new HashMap<>();
    private static ConnectWorker worker;
    private static ShopDatabase shop;
    private static long rowsToLand;

    @BeforeAll
    static void stream() throws Exception {
        long seed = Long.getLong("seed", 20_250_121);
        System.out.println("-Dseed=" + seed);
        shop = new ShopDatabase(seed);
        worker = ConnectWorker.shared();
        List<String> topics = new ArrayList<>(List.of("pg.transaction", "__debezium-heartbeat.pg"));
        for (String table : ShopDatabase.TABLES) {
            topics.add("pg.sales." + table);
            rowsToLand += ShopDatabase.FIRST_ROWS;
        }
        topics.forEach(topic -> KafkaBroker.shared().createTopic(topic, 3));
        Map<String, String> avro = Sinks.avro("schema.catalog.url", AvroMessages.catalog(Map.of()));
        Map<String, String> source = Sinks.parse(
                "connector.class=io.debezium.connector.postgresql.PostgresConnector",
                "database.hostname=" + Sandbox.HOST,
                "database.port=" + shop.port(),
                "database.user=postgres",
                "database.password=postgres",
                "database.dbname=postgres",
                "plugin.name=pgoutput",
                "topic.prefix=pg",
                "heartbeat.interval.ms=500",
                "provide.transaction.metadata=true",
                "skipped.operations=none");
        source.putAll(avro);
        worker.create(SOURCE, source);
        TARGETS.put("csv", LandedFiles.inNewFolder());
        TARGETS.put("parquet", LandedFiles.inNewBucket(S3Server.shared()));
        TARGETS.forEach((format, target) -> {
            Map<String, String> settings = Sinks.settings(
                    target,
                    "topics.regex=pg\\..*|__debezium-heartbeat\\.pg",
                    "format=" + format,
                    "file.max.age.ms=2000",
                    "value.converter.payload.format=" + (format.equals("csv") ? "struct" : "avro"));
            settings.putAll(avro);
            worker.create("pg-" + format, settings);
        });
        worker.awaitRunning(SOURCE, 1);
        TARGETS.keySet().forEach(format -> Sinks.awaitSharing("pg-" + format, 2));
        awaitLanding();

        rowsToLand += shop.change(3000);
        shop.addColumn();
        rowsToLand += shop.change(2000) + shop.truncateCarts() + shop.change(2000);
        shop.dropColumn();
        rowsToLand += shop.change(3000);
        awaitLanding();
    }

    private static void awaitLanding() {
        TARGETS.forEach((format, target) -> target.awaitRecords(rowsToLand, worker, "pg-" + format));
    }

    @AfterAll
    static void cleanUp() throws Exception {
        TARGETS.keySet().forEach(format -> worker.delete("pg-" + format));
        worker.delete(SOURCE);
        shop.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void theDocumentedScriptRebuildsEveryTable(String format) throws Exception {
        try (DuckDb duck = new DuckDb()) {
            for (String table : ShopDatabase.TABLES) {
                rebuild(TARGETS.get(format).root().resolve("sales." + table), duck);
                compare(table, duck);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void theScriptReadsATableThatHasNoChangesYet(String format, @TempDir Path lake) throws Exception {
        Path folder = Files.createDirectory(lake.resolve("sales.orders"));
        for (File file :
                TARGETS.get(format).root().resolve("sales.orders").toFile().listFiles()) {
            Files.copy(file.toPath(), folder.resolve(file.getName()));
        }
        try (DuckDb duck = new DuckDb()) {
            rebuild(folder, duck);
            assertThat(duck.column("SELECT count(DISTINCT id) FROM current_rows"))
                    .containsExactly(String.valueOf(ShopDatabase.FIRST_ROWS));

            for (File dfm : folder.toFile().listFiles((parent, name) -> name.endsWith(".dfm"))) {
                Files.writeString(
                        dfm.toPath(),
                        Files.readString(dfm.toPath()).replace("\"primaryKeyPos\": 1", "\"primaryKeyPos\": 0"));
            }
            assertThatThrownBy(() -> rebuild(folder, duck)).hasMessageContaining("The table has no primary key");
        }
    }

    private static void rebuild(Path folder, DuckDb duck) throws IOException {
        duck.run("SET VARIABLE folder = " + DuckDb.literal(folder));
        duck.run(Files.readString(Path.of("docs/loading.md"))
                .split("```sql\n")[1]
                .split("```")[0]);
    }

    private static void compare(String table, DuckDb duck) {
        List<List<String>> columns = shop.rows(
                "SELECT column_name, udt_name FROM information_schema.columns WHERE table_schema = 'sales' AND table_name = '"
                        + table + "' ORDER BY ordinal_position");
        assertThat(duck.column("DESCRIBE current_rows"))
                .isEqualTo(columns.stream().map(column -> column.get(0)).toList());
        String micros = "(extract(epoch FROM %s) * 1000000)::bigint";
        List<List<String>> expected = shop.rows(
                select(columns, Map.of("bytea", "upper(encode(%s, 'hex'))", "timestamp", micros, "timestamptz", micros))
                        + "sales." + table + " t ORDER BY t.*");
        List<List<String>> rebuilt = duck.rows(
                select(columns, Map.of("bytea", "hex(%s)", "timestamp", "epoch_us(%s)", "timestamptz", "epoch_us(%s)"))
                        + "current_rows t ORDER BY t");
        assertThat(rebuilt.size())
                .as("the rows of " + table)
                .isEqualTo(expected.size())
                .isGreaterThan(50);
        for (int i = 0; i < expected.size(); i++) {
            assertThat(rebuilt.get(i)).isEqualTo(expected.get(i));
        }
    }

    private static String select(List<List<String>> columns, Map<String, String> forms) {
        return columns.stream()
                .map(column -> "(" + forms.getOrDefault(column.get(1), "%s").formatted(column.get(0)) + ")::text")
                .collect(Collectors.joining(", ", "SELECT ", " FROM "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void theMetadataTellsKeysAndOneVersionForEachDdl(String format) {
        List<DataFile> files = TARGETS.get(format).check();
        assertThat(files.stream().mapToLong(DataFile::recordCount).sum()).isEqualTo(rowsToLand);
        assertThat(files.stream().map(ChangeStreamIT::structure).distinct())
                .containsExactlyInAnyOrder(
                        "sales.orders data 1: id#1 customer total paid due placed_at seen_at fax terms scan",
                        "sales.orders__ct changes 1: id#1 customer total paid due placed_at seen_at fax terms scan",
                        "sales.orders__ct changes 2: id#1 customer total paid due placed_at seen_at fax terms scan discount",
                        "sales.orders__ct changes 3: id#1 customer total paid due placed_at seen_at terms scan discount",
                        "sales.order_lines data 1: line_no#2 order_id#1 qty",
                        "sales.order_lines__ct changes 1: line_no#2 order_id#1 qty",
                        "sales.carts data 1: id#1 qty",
                        "sales.carts__ct changes 1: id#1 qty");
        assertThat(files).allSatisfy(file -> {
            assertThat(file.dfm().at("/taskInfo/sourceEndpoint").asText()).isEqualTo("pg");
            assertThat(file.dfm().at("/taskInfo/sourceEndpointType").asText()).isEqualTo("postgresql");
        });
        assertThat(files)
                .as("the stream had unchanged TOASTed values")
                .anyMatch(file ->
                        file.dfm().at("/landfallInfo/unavailableColumns").size() == 2);
        Stream.of("pg.transaction", "__debezium-heartbeat.pg")
                .forEach(topic -> await().alias("the sink has read " + topic)
                        .atMost(Duration.ofMinutes(1))
                        .until(() -> KafkaBroker.shared().committedOffsets("connect-pg-" + format).entrySet().stream()
                                .anyMatch(entry -> entry.getKey().topic().equals(topic) && entry.getValue() > 0)));
    }

    private static String structure(DataFile file) {
        StringBuilder text = new StringBuilder(file.folder() + " "
                + file.dfm().at("/fileInfo/content").asText() + " " + file.dfm().at("/dataInfo/tableVersion") + ":");
        for (JsonNode column : file.dfm().at("/dataInfo/columns")) {
            int key = column.get("primaryKeyPos").asInt();
            if (!column.get("name").asText().startsWith("header__")) {
                text.append(" ").append(column.get("name").asText()).append(key == 0 ? "" : "#" + key);
            }
        }
        return text.toString();
    }
}
