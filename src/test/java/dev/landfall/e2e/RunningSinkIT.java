package dev.landfall.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.testing.AvroMessages;
import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.LandedFiles;
import dev.landfall.testing.LandedFiles.DataFile;
import dev.landfall.testing.S3Server;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** How the sink behaves in a worker when tasks come and go, and when records are bad. */
class RunningSinkIT {
    private static final Schema SHIFT =
            EveryType.schema("{'type':'record','name':'Shift','fields':[{'name':'id','type':'long'},"
                    + "{'name':'starts','type':{'type':'int','connect.name':'io.debezium.time.Time'}}]}");
    private static final Duration PACE = Duration.ofMillis(2);
    private static final int TOO_LATE = 25 * 3_600_000;
    private static final String JSON_CONVERTER = "value.converter=org.apache.kafka.connect.json.JsonConverter";

    private final KafkaBroker broker = KafkaBroker.shared();
    private final ConnectWorker worker = ConnectWorker.shared();
    private final KafkaProducer<byte[], byte[]> producer = broker.producer();
    private LandedFiles target = LandedFiles.inNewFolder();
    private String name;

    @AfterEach
    void cleanUp() {
        producer.close();
        worker.delete(name);
    }

    @Test
    void restartsAndRebalancesInMidStreamLoseAndRepeatNothing() throws Exception {
        target = LandedFiles.inNewBucket(S3Server.shared());
        create("restarts", 4, "file.max.age.ms=700");
        AtomicBoolean flowing = new AtomicBoolean(true);
        CompletableFuture<Integer> sent = CompletableFuture.supplyAsync(
                () -> {
                    int id = 0;
                    for (; flowing.get(); id++) {
                        send(id % 4, shift(id, 0));
                        LockSupport.parkNanos(PACE.toNanos());
                    }
                    producer.flush();
                    return id;
                },
                task -> new Thread(task).start());
        try {
            awaitMoreFrom(2);
            worker.restart(name);
            awaitMoreFrom(2);
            worker.rest("POST", "/connectors/" + name + "/tasks/1/restart", null);
            awaitMoreFrom(2);
            worker.create(name, shifts("file.max.age.ms=700", "tasks.max=3"));
            awaitMoreFrom(3);
        } finally {
            flowing.set(false);
        }
        int count = sent.get();
        awaitCommitted(count);
        target.check();
        assertThat(target.column("id").stream().map(Integer::valueOf).sorted().toList())
                .isEqualTo(IntStream.range(0, count).boxed().toList());
    }

    @Test
    void badRecordsGoToTheDeadLetterQueueAndTheirNeighboursLand() {
        name = "dead-letters";
        broker.createTopic(name, 1);
        broker.createTopic("dead-letters-queue", 1);
        byte[] bad = shift(1, TOO_LATE);
        List.of(shift(0, 0), bad, "no Avro".getBytes(UTF_8), shift(3, 0)).forEach(value -> send(0, value));
        producer.flush();
        worker.create(
                name,
                shifts(
                        "tasks.max=1",
                        "errors.tolerance=all",
                        "errors.deadletterqueue.topic.name=dead-letters-queue",
                        "errors.deadletterqueue.context.headers.enable=true"));
        awaitCommitted(4);

        assertThat(target.check())
                .singleElement()
                .satisfies(
                        file -> assertThat(file.dfm().at("/fileInfo/errorCount").asInt())
                                .isEqualTo(1));
        assertThat(target.column("id")).containsExactly("0", "3");
        Map<String, ConsumerRecord<byte[], byte[]>> letters = broker.read("dead-letters-queue", 2).stream()
                .collect(Collectors.toMap(letter -> header(letter, "offset"), letter -> letter));
        assertThat(letters).containsOnlyKeys("1", "2");
        assertThat(letters.get("1").value()).isEqualTo(bad);
        assertThat(header(letters.get("1"), "exception.message"))
                .contains("starts", "25:00:00", "is not a time of day", "table.text.columns");
        assertThat(header(letters.get("2"), "stage")).isEqualTo("VALUE_CONVERTER");
        assertThat(worker.metric("dev.landfall:type=sink-task,connector=dead-letters,*", "RecordsDeadLettered"))
                .isEqualTo(1);
        assertThat(worker.metric("dev.landfall:type=converter,role=value,*", "CacheHits"))
                .isPositive();
    }

    @Test
    void withNoQueueABadRecordFailsTheTaskAndTheNamedFixLandsIt() {
        create("no-queue", 2, "tasks.max=1");
        List.of(shift(0, 0), shift(1, 0), shift(2, TOO_LATE)).forEach(value -> send(1, value));
        assertThat(worker.awaitFailed(name))
                .contains(
                        "topic no-queue, partition 1, offset 2",
                        "starts",
                        "is not a time of day",
                        "errors.deadletterqueue.topic.name");

        worker.create(name, shifts("tasks.max=1", "table.text.columns=no-queue.starts"));
        awaitCommitted(3);
        assertThat(target.column("concat(id, ' ', left(starts::VARCHAR, 8))"))
                .containsExactly("0 00:00:00", "1 00:00:00", "2 25:00:00");
    }

    @Test
    void jsonWithSchemasLandsTypedAndANewStructureRaisesTheVersion() {
        create(
                "json-schemas",
                1,
                "tasks.max=1",
                "format=csv",
                JSON_CONVERTER,
                "value.converter.replace.null.with.default=false");
        String fields =
                "{'field':'total','type':'bytes','name':'org.apache.kafka.connect.data.Decimal','version':1,'parameters':{'scale':'2'}},"
                        + "{'field':'unit-currency','type':'string','optional':true,'default':'EUR'}";
        sendJson(fields, "'total':'MDk=','unit-currency':null");
        sendJson(
                fields + ",{'field':'day','type':'int32','name':'org.apache.kafka.connect.data.Date','version':1}",
                "'total':'/w==','unit-currency':'','day':19675");
        target.awaitRecords(2, worker, name);

        List<DataFile> files = target.check();
        assertThat(files)
                .extracting(file -> file.dfm().at("/dataInfo/tableVersion").asInt())
                .containsExactly(1, 2);
        assertThat(files.get(0).path()).hasContent("total,unit-currency\n123.45,\n");
        assertThat(files.get(1).path()).hasContent("total,unit-currency,day\n-0.01,\"\",2023-11-14\n");
    }

    private void create(String topic, int partitions, String... pairs) {
        name = topic;
        broker.createTopic(topic, partitions);
        worker.create(name, shifts(pairs));
    }

    private Map<String, String> shifts(String... pairs) {
        Map<String, String> settings = Sinks.settings(target, "topics=" + name);
        settings.putAll(Sinks.avro("schema.catalog.url", AvroMessages.catalog(Map.of(1, SHIFT))));
        settings.putAll(Sinks.parse(pairs));
        return settings;
    }

    private void awaitMoreFrom(int tasks) {
        Sinks.awaitSharing(name, tasks);
        int before = target.files().size();
        await().atMost(Duration.ofMinutes(2)).until(() -> target.files().size() >= before + 2 * tasks);
    }

    private void awaitCommitted(long records) {
        await().atMost(Duration.ofMinutes(2))
                .until(() -> broker.committedOffsets("connect-" + name).values().stream()
                                .mapToLong(offset -> offset)
                                .sum()
                        == records);
    }

    private void sendJson(String fields, String payload) {
        send(
                0,
                ("{'schema':{'type':'struct','fields':[" + fields + "]},'payload':{" + payload + "}}")
                        .replace('\'', '"')
                        .getBytes(UTF_8));
    }

    private void send(int partition, byte[] value) {
        producer.send(new ProducerRecord<>(name, partition, null, value));
    }

    private static byte[] shift(long id, int starts) {
        return AvroMessages.framed(1, AvroMessages.record(SHIFT, id, starts));
    }

    private static String header(ConsumerRecord<byte[], byte[]> letter, String name) {
        return new String(
                letter.headers().lastHeader("__connect.errors." + name).value(), UTF_8);
    }
}
