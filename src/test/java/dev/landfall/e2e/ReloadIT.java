package dev.landfall.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.cli.Cli;
import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.Downloads;
import dev.landfall.testing.DuckDb;
import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.LandedFiles;
import dev.landfall.testing.Sample;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * A real database is truncated, changed while Debezium is away, and loaded again, and the worker is killed twice. A running
 * loader with Qlik's rules and the rebuild script both end equal to it.
 */
class ReloadIT {
    private static final long SEED = Long.getLong("seed", 20_250_121);
    private static final List<String> SAMPLES_OWN =
            List.of("input", "layout", "format", "compression", "changes.header.columns", "changes.unavailable.value");

    private final Map<String, QlikLoader> loaders = new LinkedHashMap<>();
    private final ScheduledExecutorService loading = Executors.newSingleThreadScheduledExecutor();
    private final DuckDb csvReader = new DuckDb();
    private Future<?> polls;
    private ConnectWorker worker;
    private DatabaseShop shop;
    private ChangeStream onePartition;
    private ChangeStream threePartitions;

    @AfterEach
    void cleanUp() throws Exception {
        loading.shutdown();
        assertThat(loading.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        csvReader.close();
    }

    @Test
    void fromMySql() throws Exception {
        try (MySqlShop mySql = new MySqlShop(SEED)) {
            run("reload_my", mySql);
        }
    }

    @Test
    void fromPostgreSql() throws Exception {
        try (PostgresShop postgres = new PostgresShop(SEED)) {
            postgres.logWholeOldRows();
            run("reload_pg", postgres);
        }
    }

    private void run(String prefix, DatabaseShop database) throws Exception {
        System.out.println("-Dseed=" + SEED);
        shop = database;
        try (ConnectWorker own = ConnectWorker.builder(KafkaBroker.shared())
                .plugin(Downloads.folder("debezium"))
                .plugin(Downloads.folder("debezium-mysql"))
                .start()) {
            worker = own;
            start(prefix);
            awaitLoaders();

            shop.change(1000);
            shop.addColumn();
            shop.change(1000);
            worker.restartProcess();
            shop.change(500);
            shop.truncateAndReload(60);
            shop.change(500);
            assertAllEqual();

            List<String> sources = List.of(prefix + "1", prefix + "3");
            sources.forEach(worker::stop);
            shop.change(1000);
            shop.dropColumn();
            shop.change(10);
            int loadsBefore = loads();
            sources.forEach(worker::resetOffsets);
            sources.forEach(worker::resume);
            await().alias("the second snapshot to begin landing")
                    .atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(50))
                    .until(() -> loads() > loadsBefore);
            worker.restartProcess();
            assertAllEqual();

            shop.change(1000);
            assertAllEqual();
        }
        assertThat(loaders.values()).allMatch(loader -> loader.reloads() >= 2);
        for (LandedFiles kept : List.of(onePartition.target("snapshots"), threePartitions.target("landing"))) {
            assertThat(Cli.run("verify", kept.root()).result()).endsWith("ok");
        }
    }

    private void start(String prefix) {
        onePartition = new ChangeStream(worker, prefix + "1", shop.tables(), shop.source(prefix + "1"), 1);
        threePartitions = new ChangeStream(worker, prefix + "3", shop.tables(), shop.source(prefix + "3"), 3);
        Map<String, String> sample =
                new HashMap<>(Sample.read("qlik-loader.json").config());
        sample.keySet().retainAll(SAMPLES_OWN);
        land(onePartition, "qlik", sample);
        land(onePartition, "snapshots", Sinks.parse("layout=snapshots", "format=parquet"));
        land(threePartitions, "landing", Sinks.parse("layout=landing", "format=csv"));
        shop.tables()
                .forEach(table -> loaders.put(
                        table, new QlikLoader(onePartition.target("qlik").root().resolve(table))));
        polls = loading.scheduleWithFixedDelay(
                () -> loaders.values().forEach(loader -> loader.poll(csvReader)), 0, 200, TimeUnit.MILLISECONDS);
    }

    /** Small files, so that a load has several. A killed task's partitions are free again within seconds. */
    private void land(ChangeStream stream, String name, Map<String, String> settings) {
        settings.putAll(shop.sinkSettings());
        settings.putAll(Sinks.parse("file.max.records=150", "consumer.override.session.timeout.ms=6000"));
        stream.land(name, LandedFiles.inNewFolder(), settings);
    }

    private int loads() {
        return loaders.values().stream().mapToInt(QlikLoader::reloads).sum();
    }

    private void awaitLoaders() {
        loaders.forEach((table, loader) -> awaitSame(table, loader::table));
    }

    private void assertAllEqual() {
        awaitLoaders();
        for (String table : shop.tables()) {
            for (LandedFiles target : List.of(onePartition.target("snapshots"), threePartitions.target("landing"))) {
                awaitSame(table, () -> LoadedTable.byScript(target.root().resolve(table)));
            }
        }
    }

    /** Debezium repeats records after a crash, so no count says when all have landed. Until then the script may refuse. */
    private void awaitSame(String table, Callable<LoadedTable> loader) {
        await().alias(table)
                .atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofSeconds(1))
                .failFast(this::assertNothingFailed)
                .ignoreExceptions()
                .untilAsserted(() -> {
                    try (LoadedTable loaded = loader.call()) {
                        shop.assertSame(table, loaded);
                    }
                });
    }

    private void assertNothingFailed() throws Exception {
        if (polls.isDone()) {
            polls.get();
        }
        Stream.of(onePartition, threePartitions)
                .flatMap(stream -> stream.connectors().stream())
                .forEach(connector ->
                        assertThat(worker.trace(connector)).as(connector).isEmpty());
    }
}
