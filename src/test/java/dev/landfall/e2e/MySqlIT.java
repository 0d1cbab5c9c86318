package dev.landfall.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.DuckDb;
import dev.landfall.testing.LandedFiles;
import dev.landfall.testing.LandedFiles.DataFile;
import dev.landfall.testing.ManualPage;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From MySQL through Debezium and the sink, with the settings of docs/mysql.md, and back to equal tables. */
class MySqlIT {
    private static final ManualPage PAGE = ManualPage.named("mysql");

    private static MySqlShop shop;
    private static ChangeStream stream;
    private static long rowsToLand;
    private static int shardedStreams;

    @BeforeAll
    static void stream() throws SQLException {
        long seed = Long.getLong("seed", 20_250_121);
        System.out.println("-Dseed=" + seed);
        shop = new MySqlShop(seed);
        stream = new ChangeStream(
                ConnectWorker.shared(),
                "my",
                shop.tables(),
                shop.source("my"),
                shop.sinkSettings(),
                ChangeStream.csvAndParquet());
        rowsToLand = MySqlShop.TABLES.size() * MySqlShop.FIRST_ROWS;
        stream.awaitRows(rowsToLand);

        rowsToLand += shop.change(2000);
        shop.addColumn();
        rowsToLand += shop.change(2000) + shop.truncateAndReload(1) + shop.change(2000);
        shop.widenColumns();
        rowsToLand += shop.change(2000);
        shop.dropColumn();
        rowsToLand += shop.change(2000);
        stream.awaitRows(rowsToLand);
    }

    @AfterAll
    static void cleanUp() {
        if (stream != null) {
            stream.close();
        }
        if (shop != null) {
            shop.close();
        }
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
    void everyChangeLandsOnceWithItsTransactionAndOneVersionForEachDdl(String format) throws SQLException {
        List<DataFile> files = stream.target(format).check();
        assertThat(files.stream().mapToLong(DataFile::recordCount).sum()).isEqualTo(rowsToLand);
        assertThat(files.stream()
                        .map(file ->
                                file.dfm().at("/taskInfo/sourceEndpointType").asText())
                        .distinct())
                .containsExactly("MySQL");
        try (DuckDb duck = new DuckDb()) {
            for (DataFile file : files) {
                if (file.folder().endsWith("__ct")) {
                    assertThat(duck.column(
                                    "SELECT DISTINCT header__transaction_id SIMILAR TO '[-0-9a-f]{36}:\\d+' FROM "
                                            + file.relation()))
                            .as("whether each change has a GTID")
                            .containsExactly("true");
                }
            }
        }
        assertThat(files.stream()
                        .map(file -> file.folder() + " " + file.dfm().at("/dataInfo/tableVersion"))
                        .distinct())
                .containsExactlyInAnyOrder(
                        "shop.every_type 1",
                        "shop.every_type__ct 1",
                        "shop.every_type__ct 2",
                        "shop.every_type__ct 3",
                        "shop.every_type__ct 4",
                        "shop.order_lines 1",
                        "shop.order_lines__ct 1",
                        "shop.customers 1",
                        "shop.customers__ct 1",
                        "shop.readings 1",
                        "shop.readings__ct 1");
    }

    @ParameterizedTest
    @CsvSource({"ToLogicalTopicRouter,true", "ToLogicalTopicRouter,false", "ByLogicalTableRouter,true"})
    void shardsWithEqualIdsMergeIntoOneTable(String router, boolean flattened) throws SQLException, IOException {
        String prefix = "shards" + shardedStreams++;
        List<String> shards = List.of(prefix + "_east", prefix + "_west");
        Map<String, String> source = shop.plainSource(prefix, String.join(",", shards));
        if (flattened) {
            String recipe = ManualPage.named("flat-streams")
                    .section("Debezium's settings")
                    .blocks()
                    .get(0);
            new ObjectMapper()
                    .readTree("{" + recipe + "}")
                    .properties()
                    .forEach(setting ->
                            source.put(setting.getKey(), setting.getValue().asText()));
        }
        source.putAll(Sinks.parse(
                "transforms=route" + (flattened ? ",unwrap" : ""),
                "transforms.route.type=io.debezium.transforms." + router,
                "transforms.route.topic.regex=.*\\.orders",
                "transforms.route.topic.replacement=" + prefix + ".all.orders"));
        try (Connection connection = shop.connect();
                Statement sql = connection.createStatement()) {
            for (String shard : shards) {
                sql.execute("CREATE DATABASE " + shard);
                sql.execute("CREATE TABLE " + shard + ".orders (id INT PRIMARY KEY, note VARCHAR(40) DEFAULT 'none')");
                for (int id = 0; id < 40; id++) {
                    sql.execute("INSERT INTO " + shard + ".orders VALUES (" + id + ", '" + shard + "')");
                }
            }
            LandedFiles target = LandedFiles.inNewFolder();
            try (var merged = new ChangeStream(
                    ConnectWorker.shared(),
                    prefix,
                    List.of("all.orders"),
                    source,
                    Sinks.parse("table.schema=all"),
                    Map.of("parquet", target))) {
                merged.awaitRows(80);
                int changes = sql.executeUpdate("DELETE FROM " + shards.get(0) + ".orders WHERE id < 5")
                        + sql.executeUpdate("UPDATE " + shards.get(1) + ".orders SET note = NULL WHERE id % 3 = 0");
                merged.awaitRows(80 + changes);
            }
            List<String> columns = List.of("id", "note");
            try (var loader = LoadedTable.byScript(target.root().resolve("all.orders"))) {
                loader.assertSame(
                        columns,
                        loader.rows(columns),
                        DuckDb.rows(
                                connection, "TABLE " + String.join(".orders UNION ALL TABLE ", shards) + ".orders"));
            }
        }
    }

    @Test
    void thePageSaysWhatDebeziumChanges() throws SQLException {
        DocumentedValues values = new DocumentedValues("mysql");
        Map<String, String> toNull = PAGE.section("Settings").settings(0);
        toNull.putAll(PAGE.section("Zero dates").settings(0));
        toNull.replace("zero.selector", values.markedColumns());
        Map<String, String> structured = PAGE.section("Settings").settings(0);
        structured.putAll(PAGE.section("Zero dates").settings(1));
        try (Connection connection = shop.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("SET sql_mode = ''");
            values.check(
                    connection, prefix -> shop.plainSource(prefix, "edges"), List.of(Map.of(), toNull, structured));
        }
    }
}
