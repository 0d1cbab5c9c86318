package dev.landfall.bench;

import dev.landfall.testing.ApicurioRegistry;
import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.Downloads;
import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.S3Server;
import dev.landfall.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/**
 * Measures one case in a fresh worker: several passes over the topic, each by a new connector.
 *
 * @param name unique in the run, since a connector's name finds the offsets that an earlier one committed
 * @param landfall the folder that holds the unzipped archive to be measured
 */
record WorkerRun(Case test, String name, Path landfall, KafkaBroker broker, ApicurioRegistry registry, S3Server s3) {
    private static final int PASSES = BenchOptions.GIVEN.passes();
    private static final String AGE_MILLIS = "5000";

    record Result(
            double cpuPerMillion,
            List<Double> eachPass,
            double recordsPerSecond,
            long peakBytes,
            int files,
            long bytes) {}

    private record Pass(double cpuSeconds, double wallSeconds) {}

    Result measure() throws IOException, SQLException {
        List<Pass> passes = new ArrayList<>();
        String bucket = s3.newBucket();
        long peakBytes;
        try (ConnectWorker worker = startWorker()) {
            for (int pass = 0; pass < PASSES; pass++) {
                empty(bucket);
                passes.add(run(worker, name + "-" + pass, bucket));
            }
            peakBytes = peakResidentBytes(worker.pid());
            worker.shutDown();
        }
        List<Pass> warm = new ArrayList<>(passes.subList(Math.min(1, PASSES - 1), PASSES));
        warm.sort(Comparator.comparingDouble(Pass::cpuSeconds));
        Pass median = warm.get(warm.size() / 2);
        Path copy = Sandbox.newFolder("landed");
        try {
            List<Path> files = test.sink() == Case.Sink.FLOOR ? List.of() : checkedFiles(s3.download(bucket, "", copy));
            return new Result(
                    cpuPerMillion(median),
                    passes.stream().map(this::cpuPerMillion).toList(),
                    test.workload().records() / median.wallSeconds(),
                    peakBytes,
                    files.size(),
                    files.stream().mapToLong(file -> file.toFile().length()).sum());
        } finally {
            Sandbox.deleteTree(copy);
            empty(bucket);
        }
    }

    private double cpuPerMillion(Pass pass) {
        return pass.cpuSeconds() * 1e6 / test.workload().records();
    }

    private void empty(String bucket) {
        s3.keys(bucket, "").parallelStream()
                .forEach(key -> s3.client()
                        .deleteObject(request -> request.bucket(bucket).key(key)));
    }

    private ConnectWorker startWorker() throws IOException {
        ConnectWorker.Builder worker = ConnectWorker.builder(broker)
                .kafkaVersion("3.9")
                .heap("1g")
                .fullSpeed()
                .jvmFlags("-XX:+UseG1GC");
        if (BenchOptions.GIVEN.profile()) {
            worker.jvmFlags(
                    "-XX:+UnlockDiagnosticVMOptions",
                    "-XX:+DebugNonSafepoints",
                    "-XX:StartFlightRecording=settings=profile,filename=" + Sandbox.TARGET.resolve(name + ".jfr"));
        }
        if (test.sink() == Case.Sink.LANDFALL) {
            worker.property("plugin.path", landfall.toString());
        } else if (test.sink() == Case.Sink.PEER) {
            worker.property("plugin.discovery", "hybrid_warn")
                    .plugin(Downloads.folder("iceberg"))
                    .plugin(Downloads.folder("apicurio-converter"));
        } else {
            worker.plugin(floorPlugin());
        }
        return worker.start();
    }

    private static Path floorPlugin() throws IOException {
        Path plugin = Sandbox.newFolder("floor");
        for (Class<?> type : List.of(FloorSink.class, FloorSink.Idle.class)) {
            String file = type.getName().replace('.', '/') + ".class";
            Files.createDirectories(plugin.resolve(file).getParent());
            Files.copy(Sandbox.TARGET.resolve("test-classes").resolve(file), plugin.resolve(file));
        }
        Files.writeString(
                Files.createDirectories(plugin.resolve("META-INF/services"))
                        .resolve("org.apache.kafka.connect.sink.SinkConnector"),
                FloorSink.class.getName());
        return plugin;
    }

    private Pass run(ConnectWorker worker, String name, String bucket) {
        Map<String, String> settings = settings(name, bucket);
        Duration cpuBefore = cpu(worker);
        long began = System.nanoTime();
        worker.create(name, settings);
        worker.awaitRunning(name, test.tasks());
        Awaitility.await(name + " to commit every offset")
                .atMost(Duration.ofMinutes(15))
                .pollInterval(Duration.ofMillis(250))
                .until(() -> broker.committedOffsets("connect-" + name).values().stream()
                                .mapToLong(Long::longValue)
                                .sum()
                        == test.workload().records());
        Pass pass = new Pass(cpu(worker).minus(cpuBefore).toNanos() / 1e9, (System.nanoTime() - began) / 1e9);
        worker.delete(name);
        return pass;
    }

    private static Duration cpu(ConnectWorker worker) {
        return ProcessHandle.of(worker.pid())
                .flatMap(process -> process.info().totalCpuDuration())
                .orElseThrow();
    }

    /** 0 where there is no /proc. */
    private static long peakResidentBytes(long pid) throws IOException {
        Path status = Path.of("/proc/" + pid + "/status");
        return (Files.exists(status) ? Files.readAllLines(status) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("VmHWM"))
                        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                        .sum();
    }

    private Map<String, String> settings(String name, String bucket) {
        Map<String, String> settings =
                new HashMap<>(Map.of("topics", test.workload().topic(), "tasks.max", Integer.toString(test.tasks())));
        switch (test.sink()) {
            case FLOOR -> settings.put("connector.class", FloorSink.class.getName());
            case PEER -> addPeer(name, bucket, settings);
            default -> addLandfall(bucket, settings);
        }
        return settings;
    }

    private void addLandfall(String bucket, Map<String, String> settings) {
        settings.putAll(s3.settings());
        settings.putAll(Map.of(
                "connector.class",
                "dev.landfall.sink.LandfallSinkConnector",
                "target.url",
                "s3://" + bucket + "/lake",
                "format",
                test.format(),
                "file.max.age.ms",
                AGE_MILLIS));
        for (String side : List.of("key", "value")) {
            settings.put(side + ".converter", "dev.landfall.converter.LandfallAvroConverter");
            settings.put(side + ".converter.schema.registry.url", registry.url());
            settings.put(side + ".converter.payload.format", test.payload());
        }
        if (test.workload() == Workload.TABLES) {
            settings.put("table.name", "${record}");
            settings.remove("value.converter.schema.registry.url");
            settings.put("value.converter.schema.catalog.url", Workload.CATALOG.toString());
        }
    }

    private void addPeer(String name, String bucket, Map<String, String> settings) {
        broker.createTopic(name + "-control", 1);
        settings.putAll(Map.of(
                "connector.class", "org.apache.iceberg.connect.IcebergSinkConnector",
                "value.converter", "io.apicurio.registry.utils.converter.AvroConverter",
                "value.converter.apicurio.registry.url", registry.nativeUrl(),
                "value.converter.apicurio.registry.as-confluent", "true",
                "value.converter.apicurio.registry.use-id", "contentId",
                "value.converter.apicurio.registry.headers.enabled", "false"));
        Map.of(
                        "tables",
                        "db.orders",
                        "tables.auto-create-enabled",
                        "true",
                        "tables.auto-create-props.write.parquet.compression-codec",
                        "snappy",
                        "control.topic",
                        name + "-control",
                        "control.commit.interval-ms",
                        AGE_MILLIS,
                        "kafka.bootstrap.servers",
                        broker.bootstrapServers())
                .forEach((key, value) -> settings.put("iceberg." + key, value));
        Map.of(
                        "catalog-impl",
                        "org.apache.iceberg.jdbc.JdbcCatalog",
                        "uri",
                        "jdbc:sqlite:" + Sandbox.newFolder("iceberg").resolve("catalog.db"),
                        "warehouse",
                        "s3://" + bucket + "/peer",
                        "io-impl",
                        "org.apache.iceberg.aws.s3.S3FileIO",
                        "s3.endpoint",
                        s3.settings().get("s3.endpoint"),
                        "s3.path-style-access",
                        "true",
                        "s3.access-key-id",
                        S3Server.ACCESS_KEY,
                        "s3.secret-access-key",
                        S3Server.SECRET_KEY,
                        "client.region",
                        "us-east-1")
                .forEach((key, value) -> settings.put("iceberg.catalog." + key, value));
    }

    /** The last pass's data files, once DuckDB has found each ID in them exactly once. */
    private List<Path> checkedFiles(Path folder) throws IOException, SQLException {
        Properties offline = new Properties();
        offline.put("autoinstall_known_extensions", "false");
        String query = "SELECT count(*), count(DISTINCT id), max(id) + 1 FROM '" + folder
                + (test.sink() == Case.Sink.PEER ? "/**/*." : "/lake/*/*.") + test.format() + "'";
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:", offline);
                ResultSet counts = duckDb.createStatement().executeQuery(query);
                Stream<Path> all = Files.walk(folder)) {
            counts.next();
            for (int column = 1; column <= 3; column++) {
                if (counts.getLong(column) != test.workload().records()) {
                    throw new IllegalStateException(test.name() + " landed " + counts.getLong(1) + " rows with "
                            + counts.getLong(2) + " IDs, not " + test.workload().records());
                }
            }
            return all.filter(file -> file.toString().endsWith("." + test.format())
                            && !file.toString().contains("/_landfall/"))
                    .toList();
        }
    }
}
