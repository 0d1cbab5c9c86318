package dev.landfall.store.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testing.ApicurioRegistry;
import dev.landfall.testing.AvroMessages;
import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.LandedFiles;
import dev.landfall.testing.S3Server;
import dev.landfall.testing.Sample;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** The sample that the README posts, on a cluster of one broker. */
class S3SampleIT {
    private static final String TOPIC = "s3-sample";
    private static final Schema ORDER =
            SchemaBuilder.record("Order").fields().requiredLong("id").endRecord();

    @Test
    void landsAGoodRecordAndDeadLettersABadOne() {
        KafkaBroker broker = KafkaBroker.shared();
        ConnectWorker worker = ConnectWorker.shared();
        ApicurioRegistry registry = ApicurioRegistry.shared();
        LandedFiles lake = LandedFiles.inNewBucket(S3Server.shared());
        Map<String, String> settings =
                new HashMap<>(Sample.read("s3-parquet.json").config());
        settings.putAll(lake.settings());
        settings.putAll(Map.of(
                "topics", TOPIC, "value.converter.schema.registry.url", registry.url(), "file.max.age.ms", "500"));
        byte[] bad = "not Avro".getBytes(StandardCharsets.UTF_8);
        int id = registry.register(TOPIC + "-value", ORDER.toString());
        broker.createTopic(TOPIC, 1);
        try (var producer = broker.producer()) {
            producer.send(new ProducerRecord<>(TOPIC, bad));
            producer.send(new ProducerRecord<>(TOPIC, AvroMessages.framed(id, AvroMessages.record(ORDER, 7L))));
        }

        worker.create(TOPIC, settings);
        try {
            lake.awaitRecords(1, worker, TOPIC);
        } finally {
            worker.delete(TOPIC);
        }

        assertThat(lake.column("id")).containsExactly("7");
        assertThat(broker.read(settings.get("errors.deadletterqueue.topic.name"), 1))
                .singleElement()
                .satisfies(letter -> assertThat(letter.value()).isEqualTo(bad));
    }
}
