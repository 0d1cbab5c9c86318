package dev.landfall.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.FaultProxy;
import dev.landfall.testing.FaultProxy.Fault;
import dev.landfall.testing.FaultProxy.Request;
import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.LandedFiles;
import dev.landfall.testing.S3Server;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Many files on a store that adds 40 ms to each request. It prints the times, and checks the rows and the requests. */
class SlowStoreSoak {
    private final S3Server s3 = S3Server.forMeasuring();
    private final FaultProxy proxy = s3.proxy();
    private final ConnectWorker worker =
            ConnectWorker.builder(KafkaBroker.shared()).fullSpeed().heap("512m").start();
    private final Gauges gauges = new Gauges(worker);

    SlowStoreSoak() throws Exception {}

    @AfterEach
    void tidy() throws Exception {
        try (s3;
                worker) {
            gauges.close();
        }
    }

    private void slowDown() {
        proxy.inject(request -> true, Fault.delay(Duration.ofMillis(40)));
    }

    /** The first round is a new worker's first batch. */
    @Test
    void fiveHundredFoldersInABatch() throws Exception {
        try (Events events = new Events(1, 1, 500);
                Job job = job(events).inFoldersByDay()) {
            slowDown();
            for (int round = 1; round <= 2; round++) {
                events.send(5000);
                job.startOn(worker).awaitCommitted();
                assertThat(gauges.of(job, "FilesLanded")).isEqualTo(500L * round);
                System.out.printf(
                        "500 folders in a batch, round %d: %.1f s%n",
                        round, gauges.of(job, "CommitTimeLastMs") / 1000.0);
            }
            job.assertLandedOnceByDay();
        }
    }

    /** From the first read of a ledger to the last file, with the tables' first batches and then their second. */
    @Test
    void aThousandTablesWithABatchEach() throws Exception {
        try (Events events = new Events(1000, 1);
                Job job = job(events)) {
            AtomicLong firstNanos = new AtomicLong();
            proxy.inject(
                    request -> request.path().contains("/ledgers/") && firstNanos.compareAndSet(0, System.nanoTime()),
                    Fault.delay(Duration.ofMillis(40)));
            slowDown();
            for (int round = 1; round <= 2; round++) {
                long files = 1000L * round;
                firstNanos.set(0);
                events.send(1000);
                job.startOn(worker);
                Job.patiently()
                        .pollInterval(Duration.ofMillis(250))
                        .until(() -> gauges.of(job, "FilesLanded") == files);
                System.out.printf(
                        "1,000 tables with a batch each, round %d: %.1f s%n",
                        round, (System.nanoTime() - firstNanos.get()) / 1e9);
            }
            job.assertLandedOnce();
        }
    }

    @Test
    void outagesOfThreeSecondsInEveryTwentyCostNoFile() throws Exception {
        try (Events events = new Events(1, 1, 2000);
                Job job = job(events).inFoldersByDay()) {
            FaultProxy.Rule outages = proxy.inject(
                    request -> request.path().contains(events.topic(0)) && System.currentTimeMillis() % 20_000 < 3_000,
                    Fault.UNAVAILABLE);
            slowDown();
            events.send(20_000);
            job.startOn(worker).awaitCommitted();
            System.out.printf(
                    "2,000 folders through %d replies of 503: %.1f s%n",
                    outages.hits(), gauges.of(job, "CommitTimeLastMs") / 1000.0);
            assertThat(outages.hits()).isPositive();
            assertThat(proxy.requests().stream()
                            .map(Request::path)
                            .filter(path -> path.matches(".*/part\\d+"))
                            .distinct())
                    .hasSize(2000);
            assertThat(s3.keys(job.bucket(), "lake/_landfall/staging/")).isEmpty();
            job.assertLandedOnceByDay();
        }
    }

    /** Each batch takes longer than a task waits for one that stands still. */
    @Test
    void fourTasksLeaveEachOthersBatchesAlone() throws Exception {
        try (Events events = new Events(1, 4, 1500);
                Job job = job(events).inFoldersByDay().with("tasks.max", 4)) {
            slowDown();
            job.startOn(worker);
            Job.patiently().ignoreExceptions().until(() -> job.members().size() == 4);
            events.send(6000);
            job.awaitCommitted();
            long files = gauges.of(job, "FilesLanded");
            System.out.printf(
                    "4 tasks: %d files, %d requests%n", files, proxy.requests().size());
            assertThat(proxy.requests().stream()
                            .filter(request -> request.path().endsWith(".parquet"))
                            .count())
                    .as("a look and a copy for each file")
                    .isEqualTo(2 * files);
            job.assertLandedOnceByDay();
        }
    }

    private Job job(Events events) {
        return new Job(events, LandedFiles.inNewBucket(s3)).with("file.max.age.ms", 5_000);
    }
}
