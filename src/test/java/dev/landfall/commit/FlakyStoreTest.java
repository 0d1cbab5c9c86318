package dev.landfall.commit;

import static dev.landfall.sink.StoreCalls.around;
import static dev.landfall.sink.StoreCalls.before;
import static dev.landfall.sink.StoreCalls.crashAt;
import static dev.landfall.sink.TestSink.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.sink.Data;
import dev.landfall.sink.TestSink;
import dev.landfall.store.ObjectStore;
import dev.landfall.store.StoreException;
import dev.landfall.store.Upload;
import dev.landfall.testing.Sandbox;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Batches of many files, on a store that is slow or that fails now and then. */
class FlakyStoreTest {
    private static final String[] IN_FOLDERS = {"layout=partitioned", "partition.by=id", "store.outage.timeout.ms=60000"
    };

    @TempDir
    Path dir;

    private TestSink sink;

    private TestSink putFolders(TestSink into, int count) {
        sink = into;
        IntStream.range(0, count).forEach(id -> into.put(Data.schemaless("{'id':" + id + "}")));
        return into;
    }

    private void assertLandedOnce(int count) {
        assertThat(sink.show(TOPIC, "id")).doesNotHaveDuplicates().hasSize(count);
        assertThat(sink.dfms(TOPIC)).hasSize(count);
    }

    /** An upload whose {@code finish} first runs a fault. The store loses it if that closes it. */
    private static UnaryOperator<ObjectStore> beforeFinish(BiConsumer<String, Upload> fault) {
        return around((name, key, call) -> {
            if (!name.equals("upload")) {
                return call.get();
            }
            Upload upload = (Upload) call.get();
            return new Upload() {
                @Override
                public int take(byte[] source, int offset, int length) {
                    return upload.take(source, offset, length);
                }

                @Override
                public Stored finish() {
                    fault.accept(key, upload);
                    return upload.finish();
                }

                @Override
                public boolean isOpen() {
                    return upload.isOpen();
                }

                @Override
                public void close() {
                    upload.close();
                }
            };
        });
    }

    @Test
    void onlyTheFileThatFailedIsSentAgainAndEachSuccessEndsTheOutage() {
        List<String> tries = new ArrayList<>();
        putFolders(
                        new TestSink(
                                dir,
                                beforeFinish((key, upload) -> {
                                    tries.add(key);
                                    sink.now += 50_000;
                                    if (tries.size() % 3 == 0) {
                                        throw StoreException.retryable("503", null);
                                    }
                                }),
                                IN_FOLDERS),
                        20)
                .flush();

        assertLandedOnce(20);
        assertThat(Set.copyOf(tries)).hasSize(21);
        assertThat(tries).hasSize(31);
        assertThat(sink.staged()).isEmpty();
    }

    @Test
    void uploadsThatAreLostALongStagingApartAreNoOutage() {
        Deque<String> losses = new ArrayDeque<>(List.of("part3", "part50"));
        putFolders(
                        new TestSink(
                                dir,
                                beforeFinish((key, upload) -> {
                                    sink.now += 10_000;
                                    if (!losses.isEmpty() && key.endsWith(losses.element())) {
                                        losses.remove();
                                        upload.close();
                                    }
                                }),
                                IN_FOLDERS),
                        100)
                .flush();

        assertThat(losses).isEmpty();
        assertLandedOnce(100);
    }

    @Test
    void anUploadThatIsAlwaysLostIsOne() {
        putFolders(new TestSink(dir, beforeFinish((key, upload) -> upload.close()), IN_FOLDERS), 1);
        assertThatThrownBy(sink::flush).hasMessageContaining("store.outage.timeout.ms");
    }

    @Test
    void aFailedUploadAndAFailedSwapALongTimeApartAreNoOutage() {
        Deque<String> faults = new ArrayDeque<>(List.of("upload", "compareAndSwap"));
        putFolders(
                        new TestSink(
                                dir,
                                before(call -> {
                                    if (call.equals(faults.peek())) {
                                        faults.remove();
                                        throw StoreException.retryable("503", null);
                                    }
                                    if (call.equals("upload")) {
                                        sink.now += 100_000;
                                    }
                                }),
                                IN_FOLDERS),
                        2)
                .flush();

        assertThat(faults).isEmpty();
        assertLandedOnce(2);
    }

    @Test
    void aLargePlanIsReadOnThroughBrokenConnections() {
        AtomicInteger breaks = new AtomicInteger();
        putFolders(
                        new TestSink(
                                dir,
                                around((name, key, call) -> {
                                    Object result = call.get();
                                    if (!name.startsWith("open") || result == null || !key.endsWith("manifest")) {
                                        return result;
                                    }
                                    byte[] start = Sandbox.unchecked(() -> {
                                        try (InputStream body = (InputStream) result) {
                                            return body.readNBytes(30_000);
                                        }
                                    });
                                    return start.length < 30_000
                                            ? new ByteArrayInputStream(start)
                                            : new SequenceInputStream(
                                                    new ByteArrayInputStream(start), new InputStream() {
                                                        @Override
                                                        public int read() throws IOException {
                                                            breaks.incrementAndGet();
                                                            throw new IOException("reset");
                                                        }
                                                    });
                                }),
                                IN_FOLDERS),
                        200)
                .flush();

        assertThat(breaks).hasValueGreaterThan(6);
        assertLandedOnce(200);
    }

    /** The other task is played by the test: it publishes a file every so often, while this one waits. */
    @ParameterizedTest
    @CsvSource({"6000, false", "60000, true"})
    void aBatchIsTakenOverOnlyIfItStandsStill(long millisForEach, boolean takenOver) {
        assertThatThrownBy(putFolders(new TestSink(dir, crashAt("copyIfAbsent"), IN_FOLDERS), 10)::flush)
                .hasMessage("crash");
        Deque<String> staged = new ArrayDeque<>(sink.staged());
        String manifest = staged.removeFirst();
        staged.add(manifest);
        AtomicLong dueMillis = new AtomicLong(TestSink.TIMESTAMP + 60_000 + millisForEach);
        List<String> calls = new ArrayList<>();
        putFolders(
                        new TestSink(
                                dir,
                                before(call -> {
                                    calls.add(call);
                                    if (call.equals("exists") && sink.now >= dueMillis.get()) {
                                        dueMillis.addAndGet(millisForEach);
                                        Sandbox.unchecked(() -> Files.deleteIfExists(dir.resolve(staged.remove())));
                                    }
                                }),
                                IN_FOLDERS),
                        10)
                .flush();

        assertThat(calls.contains("copyIfAbsent")).isEqualTo(takenOver);
        assertThat(sink.staged()).isEmpty();
        assertThat(sink.committable()).isEqualTo(10);
    }
}
