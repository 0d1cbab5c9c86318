package dev.landfall.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkerControlIT {
    @Test
    void a39WorkerIsDrivenThroughItsWholeLife(@TempDir Path folder) {
        KafkaBroker broker = KafkaBroker.shared();
        broker.createTopic("lines", 1);
        try (var producer = broker.producer()) {
            producer.send(new ProducerRecord<>("lines", "one".getBytes(UTF_8)));
        }
        assertThat(broker.read("lines", 1)).hasSize(1);
        Path file = folder.resolve("out");
        try (ConnectWorker worker =
                ConnectWorker.builder(broker).kafkaVersion("3.9").start()) {
            assertThat(worker.validate(
                            Map.of("connector.class", "FileStreamSink", "topics", "lines", "tasks.max", "0")))
                    .containsOnlyKeys("tasks.max");
            worker.create(
                    "lines",
                    Map.of(
                            "connector.class",
                            "FileStreamSink",
                            "topics",
                            "lines",
                            "file",
                            file.toString(),
                            "value.converter",
                            "org.apache.kafka.connect.storage.StringConverter"));
            worker.awaitRunning("lines", 1);
            worker.freeze();
            worker.thaw();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> broker.committedOffsets("connect-lines").containsValue(1L));
            worker.stop("lines");
            worker.alterOffsets("lines", Map.of(new TopicPartition("lines", 0), 0L));
            worker.resume("lines");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Files.readString(file).equals("one\none\n"));
            worker.kill();
            assertThat(worker.isAlive()).isFalse();
        }
    }
}
