package dev.landfall.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.e2e.EveryTypeJob.Topic;
import dev.landfall.testing.ApicurioRegistry;
import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.LandedFiles;
import dev.landfall.testing.LandedFiles.DataFile;
import dev.landfall.testing.S3Server;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Six connectors land the same 100,000 records side by side: each format, on S3 and in a folder. */
class MainJobIT {
    private static final int RECORDS = 100_000;
    private static final Map<Sink, LandedFiles> TARGETS = new HashMap<>();
    private static EveryTypeJob job;
    private static ConnectWorker worker;

    enum Sink {
        S3_PARQUET("snappy", "parquet", "avro"),
        FOLDER_PARQUET("zstd", "parquet", "struct"),
        S3_CSV("gzip", "csv.gz", "struct"),
        FOLDER_CSV("none", "csv", "avro"),
        S3_JSON("zstd", "json.zst", "avro"),
        FOLDER_JSON("none", "json", "struct");

        final String compression;
        final String suffix;
        final String payload;

        Sink(String compression, String suffix, String payload) {
            this.compression = compression;
            this.suffix = suffix;
            this.payload = payload;
        }

        String format() {
            return suffix.split("\\.")[0];
        }

        boolean isOnS3() {
            return name().startsWith("S3");
        }

        String topic() {
            return this == S3_CSV ? "every_type_registered" : "every_type";
        }
    }

    @BeforeAll
    static void land() throws SQLException {
        var registryStart = CompletableFuture.supplyAsync(ApicurioRegistry::shared, task -> new Thread(task).start());
        worker = ConnectWorker.shared();
        job = new EveryTypeJob(RECORDS);
        ApicurioRegistry registry = registryStart.join();
        String registered = Sink.S3_CSV.topic();
        List<Topic> topics = List.of(
                new Topic(Sink.FOLDER_CSV.topic(), EveryTypeJob.KEY_ID, EveryTypeJob.VALUE_ID),
                new Topic(
                        registered,
                        registry.register(registered + "-key", EveryType.KEY.toString()),
                        registry.register(registered + "-value", EveryType.VALUE.toString())));
        topics.forEach(topic -> KafkaBroker.shared().createTopic(topic.name(), EveryTypeJob.PARTITIONS));
        for (Sink sink : Sink.values()) {
            TARGETS.put(sink, sink.isOnS3() ? LandedFiles.inNewBucket(S3Server.shared()) : LandedFiles.inNewFolder());
            Map<String, String> settings = Sinks.settings(
                    TARGETS.get(sink),
                    "topics=" + sink.topic(),
                    "format=" + sink.format(),
                    "compression=" + sink.compression,
                    "value.converter.payload.format=" + sink.payload,
                    "file.max.records=25000",
                    "file.max.age.ms=10000",
                    "buffer.memory.bytes=8MiB",
                    "dfmCustomProperties=Color=Blue;Size=Large");
            settings.putAll(
                    sink.topic().equals(registered)
                            ? Sinks.avro("schema.registry.url", registry.url())
                            : job.catalogSettings());
            worker.create(sink.name(), settings);
        }
        TARGETS.keySet().forEach(sink -> Sinks.awaitSharing(sink.name(), 2));
        job.produce(topics);
    }

    @AfterAll
    static void cleanUp() throws SQLException {
        TARGETS.keySet().forEach(sink -> worker.delete(sink.name()));
        job.close();
    }

    @ParameterizedTest
    @EnumSource
    void everyValueLandsOnce(Sink sink) throws IOException {
        LandedFiles target = TARGETS.get(sink);
        target.awaitRecords(RECORDS, worker, sink.name());
        List<DataFile> files = job.verify(target, sink.format());

        for (int i = 0; i < files.size(); i++) {
            DataFile file = files.get(i);
            assertThat(target.root().relativize(file.path()))
                    .hasToString(String.format("%s/LOAD%08X.%s", sink.topic(), i + 1, sink.suffix));
            assertThat(file.recordCount()).isLessThanOrEqualTo(25_000);
            assertThat(file.dfm().at("/taskInfo/name").asText()).isEqualTo(sink.name());
            assertThat(file.dfm().get("customInfo")).hasToString("{\"Color\":\"Blue\",\"Size\":\"Large\"}");
        }
        assertThat(files)
                .as("a task's two partitions share a file")
                .anyMatch(file -> file.dfm().at("/landfallInfo/sources").size() == 2);
        if (sink.isOnS3()) {
            String bucket = "/" + target.settings().get("target.url").split("/")[2] + "/";
            assertThat(S3Server.shared().proxy().requests())
                    .as("an upload in parts")
                    .anyMatch(request -> request.target().startsWith(bucket)
                            && request.target().contains("partNumber=2"));
        }
        String beans = "dev.landfall:type=sink-task,connector=" + sink + ",task=";
        long bytes =
                files.stream().mapToLong(file -> file.path().toFile().length()).sum();
        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            assertThat(worker.metric(beans + 0, "RecordsLanded")).isEqualTo(RECORDS / 2);
            assertThat(worker.metric(beans + 1, "RecordsLanded")).isEqualTo(RECORDS / 2);
            assertThat(worker.metric(beans + "*", "FilesLanded")).isEqualTo(files.size());
            assertThat(worker.metric(beans + "*", "BytesLanded")).isEqualTo(bytes);
            assertThat(KafkaBroker.shared().committedOffsets("connect-" + sink).values())
                    .containsExactly(25_000L, 25_000L, 25_000L, 25_000L);
        });
    }
}
