package dev.landfall.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.sink.TestSink;
import dev.landfall.testing.FaultProxy;
import dev.landfall.testing.FaultProxy.Fault;
import dev.landfall.testing.LandedFiles;
import dev.landfall.testing.S3Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Loads of many small things, each at one size and at ten times it, in a {@link MeasuredWorker}. */
class GrowthSoak {
    private static final double TOLERATED_GROWTH = 1.2;
    /** Kafka's default of 50 MiB is more than all the records of the smaller run, so only the larger would fill it. */
    private static final int FETCH_BYTES = Integer.getInteger("landfall.fetch.bytes", 8 << 20);

    private static final int FIRST_KEYS = 9_000;

    private interface Load {
        /** Gives the peak of the live heap. */
        long run(int times) throws Exception;
    }

    /** A longer run is sampled less often, since the highest of more samples would be higher for that alone. */
    private static MeasuredWorker newWorker(int times) throws Exception {
        return new MeasuredWorker(512, Duration.ofMillis(300L * times));
    }

    private static void assertFlat(Load load) throws Exception {
        long once = load.run(1);
        assertThat(load.run(10)).as("the live heap in MiB").isLessThanOrEqualTo((long) (once * TOLERATED_GROWTH));
    }

    @Test
    void manyPartitionsInManyFolders() throws Exception {
        assertFlat(times -> {
            try (Events events = new Events(1, 100);
                    MeasuredWorker measured = newWorker(times);
                    Job job = new Job(events, LandedFiles.inNewBucket(S3Server.shared()))) {
                events.send(500_000L * times, 1);
                job.inFoldersByDay()
                        .with("consumer.override.fetch.max.bytes", FETCH_BYTES)
                        .startOn(measured.worker)
                        .awaitCommitted();
                long live = measured.assertWithinBounds(
                        events.count() + " tiny records of 100 Kafka partitions in 5,000 folders");
                job.assertLandedOnceByDay();
                return live;
            }
        });
    }

    /** Landing it all would take days, so the task runs for 60 files, or 600. */
    @Test
    void aBacklogOfTinyFilesBeforeASlowStore() throws Exception {
        assertFlat(times -> {
            try (Events events = new Events(1, 1);
                    FaultProxy proxy = new FaultProxy(S3Server.shared().port());
                    MeasuredWorker measured = newWorker(times);
                    Job job = new Job(events, LandedFiles.inNewBucket(S3Server.shared()))) {
                events.send(5_000_000L * times, 1);
                proxy.inject(request -> true, Fault.delay(Duration.ofMillis(40)));
                job.through(proxy).with("file.max.records", 10).startOn(measured.worker);
                Job.patiently().until(() -> measured.gauges.of(job, "FilesLanded") >= 60L * times);
                Job.patiently().until(() -> measured.gauges.of(job, "Paused") == 1);
                assertThat(measured.gauges.of(job, "BufferDiskBytes")).isZero();
                return measured.assertWithinBounds(
                        events.count() + " tiny records waiting, in files of 10, slow store");
            }
        });
    }

    @Test
    void aWideTableThatGainsAKeyInEachBatch() throws Exception {
        assertFlat(times -> {
            try (Events events = new Events(1, 1);
                    MeasuredWorker measured = newWorker(times);
                    Job job = new Job(events, LandedFiles.inNewFolder())) {
                int versions = 56 * times;
                events.sendJson(IntStream.range(0, versions)
                        .mapToObj(id -> id == 0
                                ? IntStream.range(0, FIRST_KEYS)
                                        .mapToObj(key -> "\"key" + key + "\":0")
                                        .collect(Collectors.joining(",", "{", "}"))
                                : "{\"new" + id + "\":" + id + "}"));
                job.parsingJson()
                        .with("file.max.records", 1)
                        .startOn(measured.worker)
                        .awaitCommitted();
                long live = measured.assertWithinBounds("9,000 keys and " + versions + " versions");
                long ledgerBytes =
                        Files.size(job.target.root().resolve("_landfall/ledgers/" + events.topic(0) + ".json"));
                System.out.printf("  a ledger of %d bytes%n", ledgerBytes);
                assertThat(ledgerBytes).isLessThan(1_000_000);
                Path dfm = job.target.root().resolve("%s/LOAD%08X.dfm".formatted(events.topic(0), versions));
                JsonNode last = TestSink.json(TestSink.read(dfm)).path("dataInfo");
                assertThat(last.path("tableVersion").asInt()).isEqualTo(versions);
                assertThat(last.path("columns")).hasSize(FIRST_KEYS + versions - 1);
                return live;
            }
        });
    }
}
