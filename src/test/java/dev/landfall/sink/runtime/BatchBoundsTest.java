package dev.landfall.sink.runtime;

import static dev.landfall.sink.TestSink.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.base.Limits;
import dev.landfall.sink.Data;
import dev.landfall.sink.TestSink;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a batch is sealed and when the task pauses, for loads of many small things. */
class BatchBoundsTest {
    @TempDir
    Path dir;

    private TestSink inFolders(String... settings) {
        return new TestSink(
                dir,
                Stream.concat(Stream.of("layout=partitioned", "partition.by=f"), Stream.of(settings))
                        .toArray(String[]::new));
    }

    private static SchemaAndValue in(int folder, int id) {
        return Data.schemaless("{'f':" + folder + ",'id':" + id + "}");
    }

    private static List<String> counts(TestSink sink, String folder) {
        return sink.dfmValues(TOPIC + folder, "/fileInfo/recordCount");
    }

    @Test
    void aHotFolderDoesNotCutTheColdOnes() {
        TestSink sink = inFolders("file.max.records=100");
        for (int id = 0; id < 900; id++) {
            sink.put(in(id % 2 == 0 ? 0 : 1 + id / 2 % 45, id)).runJobs();
        }
        sink.flush();

        assertThat(counts(sink, "/f=0")).containsExactly("100", "100", "100", "100", "50");
        assertThat(counts(sink, ""))
                .hasSize(50)
                .endsWith(Collections.nCopies(45, "10").toArray(String[]::new));
        assertThat(sink.show(TOPIC, "id")).doesNotHaveDuplicates().hasSize(900);
    }

    @Test
    void norDoesOneThatIsHotInBytes() {
        TestSink sink = inFolders("file.max.bytes=8KiB");
        for (int id = 0; id < 4000; id++) {
            sink.put(in(id % 20 == 0 ? 1 + id / 20 % 5 : 0, id)).runJobs();
        }
        sink.flush();

        assertThat(counts(sink, "/f=3")).containsExactly("40");
        List<Path> hot = sink.dataFiles(TOPIC + "/f=0");
        assertThat(hot.subList(0, hot.size() - 1))
                .hasSizeGreaterThan(5)
                .allSatisfy(file -> assertThat(file.toFile().length()).isBetween(8192L, 8220L));
    }

    @Test
    void foldersThatFillTogetherLandWithoutWaitingForTheAge() {
        TestSink sink = inFolders("file.max.records=100");
        IntStream.range(0, 400).forEach(id -> sink.put(in(id % 4, id)));
        assertThat(counts(sink.work(), "")).containsExactly("100", "99", "99", "99");
    }

    @Test
    void aHotFolderWaitsForAThousandFilesAtMost() {
        TestSink sink = inFolders("file.max.records=2").put(in(1, 0));
        IntStream.range(1, 2000).forEach(id -> sink.put(in(0, id)));
        assertThat(sink.put(in(0, 2000)).waitingJobs()).isZero();
        assertThat(sink.put(in(0, 2001)).waitingJobs()).isOne();
    }

    @Test
    void aTableWithAThousandBatchesWaitingPausesTheTask() {
        TestSink sink = new TestSink(dir, "file.max.records=1");
        int sent = 0;
        while (sink.paused.isEmpty() && sent < 2000) {
            sink.put(in(0, sent++));
        }
        assertThat(sent).isEqualTo(1000);
        assertThat(sink.work().paused).isEmpty();
        assertThat(sink.committable()).isEqualTo(1000);
        assertThat(sink.metric(Metric.BATCH_MEMORY)).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void foldersAndTablesCountAgainstTheBudget(boolean folders) {
        TestSink sink = inFolders("buffer.worker.memory.bytes=16MiB", "buffer.dir=" + dir.resolve("_buffers"));
        long forHolding = (16 << 20) / 3;
        int sent = 0;
        for (; sink.paused.isEmpty() && sent < 9_000; sent++) {
            sink.put(folders ? TOPIC : "t" + sent, 0, SchemaAndValue.NULL, in(sent, sent));
            assertThat(sink.metric(Metric.BATCH_MEMORY) + sink.metric(Metric.BUFFER_MEMORY))
                    .isLessThan(forHolding + 4096);
        }
        assertThat(sink.paused).isNotEmpty();
        assertThat(sink.metric(Metric.BATCH_MEMORY)).isGreaterThan(forHolding / 2);
        sink.task.put(List.of());
        assertThat(sink.waitingJobs()).as("batches on their way out").isPositive();
    }

    @ParameterizedTest
    @CsvSource({"999, 4GiB, false", "1000, 4GiB, true", "1000, 0, false"})
    void theRowsOfAThousandFoldersDoNotWaitForTheBufferToFill(int folders, String disk, boolean spilled) {
        TestSink sink = inFolders("buffer.dir=" + dir.resolve("_buffers"), "buffer.disk.bytes=" + disk);
        IntStream.range(0, 1000).forEach(id -> sink.put(Data.fields("f", id % folders, "text", "x".repeat(10_000))));
        assertThat(sink.metric(Metric.BUFFER_DISK) > 0).isEqualTo(spilled);
        assertThat(sink.paused).isEmpty();
    }

    @Test
    void rowsSpillSoonerOnceAnotherTaskJoins() {
        TestSink sink = new TestSink(dir.resolve("lake"), "buffer.worker.memory.bytes=24MiB", "buffer.dir=" + dir);
        IntStream.range(0, 60).forEach(id -> sink.put(Data.text("x".repeat(100_000))));
        assertThat(sink.metric(Metric.BUFFER_DISK)).isZero();

        sink.memory().join(null);
        assertThat(sink.work().metric(Metric.BUFFER_DISK)).isGreaterThan(6_000_000);
        assertThat(sink.paused).isEmpty();
        assertThat(sink.flush().lines(TOPIC)).hasSize(60);
        assertThat(sink.metric(Metric.WRITING_MEMORY)).isZero();
    }

    @Test
    void aHugeRowIsWrittenWhileTheTaskReadsNothing() {
        TestSink sink = new TestSink(
                        dir, "file.max.records=1", "format=parquet", "buffer.dir=" + dir.resolve("_buffers"))
                .put(Data.text("x".repeat(Limits.ROW_BYTES / 3)));
        assertThat(sink.paused).isNotEmpty();
        assertThat(sink.metric(Metric.BUFFER_MEMORY)).isZero();
        assertThat(sink.put(Data.text("was fetched already")).waitingJobs()).isZero();
        assertThat(sink.work().dataFiles(TOPIC)).hasSize(2);
        assertThat(sink.paused).isEmpty();
    }
}
