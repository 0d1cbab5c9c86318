package dev.landfall.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.LandedFiles;
import dev.landfall.testing.LandedFiles.DataFile;
import dev.landfall.testing.ManualPage;
import dev.landfall.testing.S3Server;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From PostgreSQL through Debezium and the sink, with the settings of docs/postgresql.md, and back to equal tables. */
class PostgresIT {
    private static final List<String> CONTROL_TOPICS = List.of("pg.transaction", "__debezium-heartbeat.pg");
    private static final ManualPage SETTINGS = ManualPage.named("postgresql").section("Settings");
    private static PostgresShop shop;
    private static ChangeStream stream;
    private static long rowsToLand;

    @BeforeAll
    static void stream() throws Exception {
        long seed = Long.getLong("seed", 20_250_121);
        System.out.println("-Dseed=" + seed);
        shop = new PostgresShop(seed);
        CONTROL_TOPICS.forEach(topic -> KafkaBroker.shared().createTopic(topic, 3));
        Map<String, String> source = shop.source("pg");
        source.putAll(Sinks.parse("heartbeat.interval.ms=500", "provide.transaction.metadata=true"));

        stream = new ChangeStream(
                ConnectWorker.shared(),
                "pg",
                shop.tables(),
                source,
                shop.sinkSettings(),
                Map.of("csv", LandedFiles.inNewFolder(), "parquet", LandedFiles.inNewBucket(S3Server.shared())));
        rowsToLand = PostgresShop.TABLES.size() * PostgresShop.FIRST_ROWS;
        stream.awaitRows(rowsToLand);

        rowsToLand += shop.change(3000);
        shop.addColumn();
        rowsToLand += shop.change(2000) + shop.truncateAndReload(1) + shop.change(2000);
        shop.dropColumn();
        rowsToLand += shop.change(3000);
        stream.awaitRows(rowsToLand);
    }

    @AfterAll
    static void cleanUp() throws Exception {
        stream.close();
        shop.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void theDocumentedScriptRebuildsEveryTable(String format) throws SQLException {
        for (String table : shop.tables()) {
            try (var loader = LoadedTable.byScript(stream.target(format).root().resolve(table))) {
                shop.assertSame(table, loader);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void theScriptReadsATableThatHasNoChangesYet(String format, @TempDir Path lake) throws Exception {
        Path folder = Files.createDirectory(lake.resolve("sales.orders"));
        for (File file :
                stream.target(format).root().resolve("sales.orders").toFile().listFiles()) {
            Files.copy(file.toPath(), folder.resolve(file.getName()));
        }
        try (var loader = LoadedTable.byScript(folder)) {
            assertThat(loader.rows(List.of("id"))).doesNotHaveDuplicates().hasSize(PostgresShop.FIRST_ROWS);
        }

        for (File dfm : folder.toFile().listFiles((parent, name) -> name.endsWith(".dfm"))) {
            Files.writeString(
                    dfm.toPath(),
                    Files.readString(dfm.toPath()).replace("\"primaryKeyPos\": 1", "\"primaryKeyPos\": 0"));
        }
        assertThatThrownBy(() -> LoadedTable.byScript(folder)).hasMessageContaining("The table has no primary key");
    }

    @Test
    void thePageSaysWhatDebeziumChanges() throws SQLException {
        try (Connection connection = shop.connect()) {
            new DocumentedValues("postgresql")
                    .check(
                            connection,
                            prefix -> shop.plainSource(prefix, "edges"),
                            List.of(Map.of(), SETTINGS.settings(0)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void theMetadataTellsKeysAndOneVersionForEachDdl(String format) {
        List<DataFile> files = stream.target(format).check();
        assertThat(files.stream().mapToLong(DataFile::recordCount).sum()).isEqualTo(rowsToLand);
        assertThat(files.stream().map(PostgresIT::structure).distinct())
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
            assertThat(file.dfm().at("/taskInfo/sourceEndpointType").asText()).isEqualTo("PostgreSQL");
        });
        assertThat(files)
                .as("the stream had unchanged TOASTed values")
                .anyMatch(file ->
                        file.dfm().at("/landfallInfo/unavailableColumns").size() == 2);
        CONTROL_TOPICS.forEach(topic -> await().alias("the sink has read " + topic)
                .atMost(Duration.ofMinutes(1))
                .until(() -> KafkaBroker.shared().committedOffsets("connect-" + stream.sink(format)).entrySet().stream()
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
