package dev.landfall.e2e;

import static org.awaitility.Awaitility.await;

import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.LandedFiles;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Builds the settings of the sinks under test. */
public final class Sinks {
    static final String AVRO = "dev.landfall.converter.LandfallAvroConverter";

    private Sinks() {}

    /** Two tasks that cut a file each second, unless the {@code key=value} pairs say otherwise. */
    public static Map<String, String> settings(LandedFiles target, String... pairs) {
        Map<String, String> settings = new HashMap<>(target.settings());
        settings.putAll(parse(
                "connector.class=dev.landfall.sink.LandfallSinkConnector",
                "consumer.override.isolation.level=read_committed",
                "consumer.override.heartbeat.interval.ms=500",
                "tasks.max=2",
                "file.max.age.ms=1000"));
        settings.putAll(parse(pairs));
        return settings;
    }

    public static Map<String, String> parse(String... pairs) {
        Map<String, String> settings = new HashMap<>();
        Stream.of(pairs).map(pair -> pair.split("=", 2)).forEach(pair -> settings.put(pair[0], pair[1]));
        return settings;
    }

    /** Landfall's converter for keys and values, with one setting that says where the schemas are. */
    public static Map<String, String> avro(String key, Object value) {
        return Map.of(
                "key.converter",
                AVRO,
                "key.converter." + key,
                value.toString(),
                "value.converter",
                AVRO,
                "value.converter." + key,
                value.toString());
    }

    /** Waits until each of so many tasks holds partitions. */
    static void awaitSharing(String connector, int tasks) {
        String group = "connect-" + connector;
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .until(() -> tasks
                        == KafkaBroker.shared()
                                .admin()
                                .describeConsumerGroups(List.of(group))
                                .all()
                                .get()
                                .get(group)
                                .members()
                                .stream()
                                .filter(member ->
                                        !member.assignment().topicPartitions().isEmpty())
                                .count());
    }
}
