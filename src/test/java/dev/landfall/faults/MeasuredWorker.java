package dev.landfall.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import javax.management.JMException;

/**
 * A new worker with a heap of 512 MiB, all of it resident, and at most 1,024 open files. Only a full collection shows
 * the live heap, so one is forced every two seconds. A test can choose both figures. Linux only.
 */
final class MeasuredWorker implements AutoCloseable {
    private static final Pattern AFTER_FULL_COLLECTION = Pattern.compile("Pause Full.* \\d+M->(\\d+)M");
    private static final Pattern PEAK_RESIDENT = Pattern.compile("VmHWM:\\s+(\\d+) kB");

    final ConnectWorker worker;
    final Gauges gauges;

    private final int heapMib;
    private final Path gcLog = Sandbox.newFolder("gc").resolve("gc.log");
    private final ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
    private final AtomicLong mostOpenFiles = new AtomicLong();
    private final ScheduledFuture<?> sampling;

    MeasuredWorker() throws Exception {
        this(512, Duration.ofSeconds(2));
    }

    MeasuredWorker(int heapMib, Duration between) throws Exception {
        this.heapMib = heapMib;
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/prlimit")), "The memory tests need Linux and prlimit");
        worker = ConnectWorker.builder(KafkaBroker.shared())
                .fullSpeed()
                .heap(heapMib + "m")
                .jvmFlags(
                        "-Xms" + heapMib + "m",
                        "-XX:+AlwaysPreTouch",
                        "-XX:+UseG1GC",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-Xlog:gc:file=" + gcLog)
                .commandPrefix("prlimit", "--nofile=1024:1024")
                .start();
        gauges = new Gauges(worker);
        sampling = sampler.scheduleWithFixedDelay(this::sample, 0, between.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void sample() {
        try {
            mostOpenFiles.accumulateAndGet(gauges.openFiles(), Math::max);
            gauges.collectGarbage();
        } catch (IOException | JMException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Prints the peaks so far, asserts the bounds, and gives the peak of the live heap in MiB. */
    long assertWithinBounds(String run) throws IOException {
        assertThat(sampling.isDone()).as("whether sampling broke off").isFalse();
        long live = largest(AFTER_FULL_COLLECTION, gcLog);
        long resident = largest(PEAK_RESIDENT, Path.of("/proc/" + worker.pid() + "/status")) >> 10;
        System.out.printf(
                "%s: live heap %d MiB, resident %d MiB, %d open files%n", run, live, resident, mostOpenFiles.get());
        assertThat(resident).as("the peak of resident memory, in MiB").isLessThan(heapMib + 512);
        assertThat(worker.log().contains("Too many open files"))
                .as("whether open files ran out")
                .isFalse();
        return live;
    }

    private static long largest(Pattern figure, Path file) throws IOException {
        return figure.matcher(Files.readString(file))
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .max()
                .orElseThrow();
    }

    @Override
    public void close() throws IOException {
        sampler.shutdownNow();
        try (worker) {
            gauges.close();
        }
    }
}
