package dev.landfall.cli;

import dev.landfall.converter.LandfallJsonDeserializer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "consume",
        description = {
            "Prints a topic's Avro values as JSON, one on each line.",
            "It joins no group and commits no offset. It stops at the first message that it cannot read."
        })
final class ConsumeCommand extends TopicCommand {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final int REGISTRY_TIMEOUT_MILLIS = 3000;

    @Option(names = "--from-beginning", description = "Start at the oldest message, not at the next new one.")
    private boolean fromBeginning;

    @Option(
            names = "--max-messages",
            paramLabel = "N",
            description = "Stop after N messages (default: run until interrupted).")
    private long maxMessages = Long.MAX_VALUE;

    @Override
    public void run() {
        if (maxMessages < 0) {
            throw wrongUsage("--max-messages must not be negative");
        }
        Map<String, Object> registry = registrySettings();
        registry.putIfAbsent("schema.registry.outage.timeout.ms", REGISTRY_TIMEOUT_MILLIS);
        try (LandfallJsonDeserializer json = new LandfallJsonDeserializer()) {
            json.configure(registry, false);
            try (var consumer =
                    new KafkaConsumer<>(consumerSettings(), new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
                assignAll(consumer);
                print(consumer, json);
            }
        } catch (TimeoutException e) {
            throw new CommandException(Main.explain(e) + "." + brokerHint());
        }
    }

    private Map<String, Object> consumerSettings() {
        Map<String, Object> settings = kafkaSettings();
        settings.remove(ConsumerConfig.GROUP_ID_CONFIG);
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, fromBeginning ? "earliest" : "latest");
        settings.putIfAbsent(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.putIfAbsent(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, BROKER_TIMEOUT_MILLIS);
        return settings;
    }

    private void assignAll(KafkaConsumer<byte[], byte[]> consumer) {
        List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
        if (partitions.isEmpty()) {
            throw new CommandException("there is no topic " + topic);
        }
        consumer.assign(partitions);
    }

    private void print(KafkaConsumer<byte[], byte[]> consumer, LandfallJsonDeserializer json) {
        long left = maxMessages;
        // checkError flushes, and tells when a reader such as head has gone.
        while (left > 0 && !out().checkError()) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                try {
                    out().println(json.deserialize(topic, record.headers(), record.value()));
                } catch (KafkaException e) {
                    throw new CommandException(
                            "partition " + record.partition() + ", offset " + record.offset() + ": " + e.getMessage());
                }
                if (--left == 0) {
                    return;
                }
            }
        }
    }
}
