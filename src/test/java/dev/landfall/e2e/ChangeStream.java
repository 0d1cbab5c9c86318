package dev.landfall.e2e;

import dev.landfall.testing.AvroMessages;
import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.LandedFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One Debezium connector, and a sink for each of some formats, with Landfall's Avro converter between them. */
final class ChangeStream implements AutoCloseable {
    private static final int PARTITIONS = 3;

    private final ConnectWorker worker;
    private final String prefix;
    private final Map<String, LandedFiles> targets;

    /**
     * @param prefix Debezium's topic prefix, which also names the connectors
     * @param tables those to capture, as {@code schema.table}
     * @param targets by format
     */
    ChangeStream(
            ConnectWorker worker,
            String prefix,
            List<String> tables,
            Map<String, String> source,
            Map<String, String> sink,
            Map<String, LandedFiles> targets) {
        this.worker = worker;
        this.prefix = prefix;
        this.targets = targets;
        tables.forEach(table -> KafkaBroker.shared().createTopic(prefix + "." + table, PARTITIONS));
        Map<String, String> avro = Sinks.avro("schema.catalog.url", AvroMessages.catalog(Map.of()));
        Map<String, String> debezium = new HashMap<>(avro);
        debezium.putAll(source);
        debezium.put("topic.prefix", prefix);
        worker.create(prefix, debezium);
        targets.forEach((format, target) -> {
            Map<String, String> settings = Sinks.settings(
                    target,
                    "topics.regex=(__debezium-heartbeat\\.)?" + prefix + "(\\..*)?",
                    "format=" + format,
                    "file.max.age.ms=2000",
                    "value.converter.payload.format=" + (format.equals("csv") ? "struct" : "avro"));
            settings.putAll(avro);
            settings.putAll(sink);
            worker.create(sink(format), settings);
        });
        worker.awaitRunning(prefix, 1);
        targets.keySet().forEach(format -> Sinks.awaitSharing(sink(format), 2));
    }

    static Map<String, LandedFiles> csvAndParquet() {
        return Map.of("csv", LandedFiles.inNewFolder(), "parquet", LandedFiles.inNewFolder());
    }

    LandedFiles target(String format) {
        return targets.get(format);
    }

    /** The name of a sink connector. */
    String sink(String format) {
        return prefix + "-" + format;
    }

    /** Waits for so many rows in every target. Fails at once if Debezium or a sink fails. */
    void awaitRows(long count) {
        targets.forEach((format, target) -> target.awaitRecords(count, worker, sink(format), prefix));
    }

    @Override
    public void close() {
        targets.keySet().forEach(format -> worker.delete(sink(format)));
        worker.delete(prefix);
    }
}
