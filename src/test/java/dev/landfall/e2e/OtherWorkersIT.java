package dev.landfall.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.LandedFiles;
import dev.landfall.testing.S3Server;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A small main job, with the codecs that {@link MainJobIT} leaves out, on an older Connect and on a newer JDK. */
class OtherWorkersIT {
    private static final int RECORDS = 1000;

    @Test
    void anIdleTopicLandsOnConnect39() throws Exception {
        try (ConnectWorker worker = neverCommitting().kafkaVersion("3.9").start()) {
            assertThat(worker.rest("GET", "/", null).get("version").asText()).startsWith("3.9");
            land(worker, "connect39", "gzip", "csv", "zstd");
        }
    }

    @Test
    void anIdleTopicLandsOnJdk25() throws Exception {
        Optional<Path> jdk = jdk25();
        assumeTrue(jdk.isPresent(), "No JDK 25 is in /usr/lib/jvm. Set LANDFALL_JDK25 to the home of one.");
        try (ConnectWorker worker = neverCommitting().javaHome(jdk.get()).start()) {
            assertThat(worker.log()).containsPattern("jvm.spec = .*, 25[.,]");
            land(worker, "jdk25", "snappy", "json", "gzip");
        }
    }

    /** No offset commit wakes these workers' tasks, so only the sink's own timer can land an idle topic's rows. */
    private static ConnectWorker.Builder neverCommitting() {
        return ConnectWorker.builder(KafkaBroker.shared()).property("offset.flush.interval.ms", "3600000");
    }

    private static void land(ConnectWorker worker, String topic, String parquetCodec, String text, String textCodec)
            throws Exception {
        KafkaBroker.shared().createTopic(topic, EveryTypeJob.PARTITIONS);
        Map<String, LandedFiles> targets =
                Map.of("parquet", LandedFiles.inNewBucket(S3Server.shared()), text, LandedFiles.inNewFolder());
        try (EveryTypeJob job = new EveryTypeJob(RECORDS)) {
            job.produce(List.of(new EveryTypeJob.Topic(topic, EveryTypeJob.KEY_ID, EveryTypeJob.VALUE_ID)));
            targets.forEach((format, target) -> {
                Map<String, String> settings = Sinks.settings(
                        target,
                        "topics=" + topic,
                        "format=" + format,
                        "compression=" + (format.equals(text) ? textCodec : parquetCodec));
                settings.putAll(job.catalogSettings());
                worker.create(topic + format, settings);
            });
            for (String format : targets.keySet()) {
                targets.get(format).awaitRecords(RECORDS, worker, topic + format);
                job.verify(targets.get(format), format);
            }
        }
    }

    private static Optional<Path> jdk25() throws IOException {
        String given = System.getenv("LANDFALL_JDK25");
        if (given != null) {
            return Optional.of(Path.of(given));
        }
        for (File home : Objects.requireNonNullElse(new File("/usr/lib/jvm").listFiles(), new File[0])) {
            Path release = home.toPath().resolve("release");
            if (Files.exists(release) && Files.readString(release).contains("JAVA_VERSION=\"25")) {
                return Optional.of(home.toPath());
            }
        }
        return Optional.empty();
    }
}
