package dev.landfall.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.Downloads;
import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.LandedFiles;
import dev.landfall.testing.LandedFiles.DataFile;
import dev.landfall.testing.Sample;
import dev.landfall.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What {@code mvn -q -Pdemo} runs. The servers end with this JVM. */
public final class Demo {
    private static final Path FOLDER = Sandbox.TARGET.resolve("demo");
    private static final Path LAKE = FOLDER.resolve("lake");
    private static final Path CATALOG = FOLDER.resolve("catalog");
    private static final int ORDERS = 1000;

    private Demo() {}

    public static void main(String[] arguments) {
        Sandbox.quietLogs();
        try {
            run();
        } catch (Exception | AssertionError e) {
            System.err.println("The demo failed. The servers' logs are in target/run.");
            e.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    private static void run() throws IOException {
        Sandbox.deleteTree(FOLDER);
        System.out.println("1. Starting a Kafka broker");
        KafkaBroker broker = KafkaBroker.shared();
        System.out.println("2. Starting a Connect worker, with "
                + Downloads.archive().getFileName() + " unzipped in its plugin.path");
        LandedFiles lake = LandedFiles.inFolder(LAKE);
        try (ConnectWorker worker = ConnectWorker.builder(broker).start()) {
            Shop shop = new Shop(broker, CATALOG);
            System.out.println("3. Producing " + ORDERS
                    + " Avro orders, and a change stream that Debezium recorded from PostgreSQL");
            shop.produceOrders(ORDERS);
            int changes = shop.produceChanges();
            System.out.println(
                    "4. Posting config/folder-csv.json and config/debezium.json, set to land plain CSV in target/demo/lake");
            String orders = post(worker, "folder-csv.json");
            String stream = post(worker, "debezium.json");
            System.out.println("5. Waiting for the files");
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> !(worker.trace(orders) + worker.trace(stream)).isEmpty()
                            || lake.recordCount() >= ORDERS + changes);
            assertThat(worker.trace(orders) + worker.trace(stream))
                    .as("the connectors' failures")
                    .isEmpty();
            worker.shutDown();
        }
        show(lake.files());
    }

    private static String post(ConnectWorker worker, String file) {
        Sample sample = Sample.read(file);
        Map<String, String> settings = new HashMap<>(sample.config());
        settings.keySet().removeIf(key -> key.endsWith("schema.registry.url") || key.startsWith("s3."));
        settings.putAll(Map.of(
                "target.url",
                LAKE.toString(),
                "compression",
                "none",
                "file.max.age.ms",
                "1000",
                "tasks.max",
                "1",
                "key.converter.schema.catalog.url",
                CATALOG.toString(),
                "value.converter.schema.catalog.url",
                CATALOG.toString()));
        worker.create(sample.name(), settings);
        return sample.name();
    }

    private static void show(List<DataFile> files) throws IOException {
        System.out.println("\ntarget/demo/lake");
        String folder = "";
        for (DataFile file : files) {
            if (!file.folder().equals(folder)) {
                folder = file.folder();
                System.out.println("  " + folder + "/");
            }
            System.out.println("    " + file.path().getFileName() + "  rows: " + file.recordCount());
            System.out.println("    " + dfmOf(file).getFileName());
        }
        DataFile orders = files.get(0);
        showLines(orders.path(), 4);
        showDfm(dfmOf(orders));
        for (DataFile file : files) {
            if (file.folder().endsWith("__ct")) {
                showLines(file.path(), 6);
            }
        }
        System.out.println("\nThe files stay in target/demo/lake. Stopping the servers.");
    }

    private static Path dfmOf(DataFile file) {
        return file.path().resolveSibling(file.path().getFileName().toString().replace(".csv", ".dfm"));
    }

    /** Each column and each source goes on one line. */
    private static void showDfm(Path file) throws IOException {
        System.out.println("\n" + LAKE.relativize(file));
        System.out.print(
                Files.readString(file).replaceAll("\n {8}|\n {6}(?=})", " ").indent(2));
    }

    private static void showLines(Path file, int most) throws IOException {
        List<String> lines = Files.readAllLines(file);
        System.out.println("\n" + LAKE.relativize(file));
        lines.stream().limit(most).forEach(line -> System.out.println("  " + line));
        if (lines.size() > most) {
            System.out.println("  ...");
        }
    }
}
