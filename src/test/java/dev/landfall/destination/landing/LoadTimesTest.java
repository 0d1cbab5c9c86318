package dev.landfall.destination.landing;

import static dev.landfall.sink.ScriptedTable.CHANGES;
import static dev.landfall.sink.ScriptedTable.LOAD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.sink.Data;
import dev.landfall.sink.ScriptedTable;
import dev.landfall.sink.StoreCalls;
import dev.landfall.sink.TestSink;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules by which loaders order load files and match changes to them, in every layout. */
class LoadTimesTest {
    private static final DateTimeFormatter CHANGE_NAME = DateTimeFormatter.ofPattern("uuuuMMdd-HHmmssSSS");

    @TempDir
    Path lake;

    private TestSink sink(String layout, String setting) {
        return new TestSink(
                lake,
                "layout=" + layout,
                "partition.by=" + (layout.equals("partitioned") ? "year(@timestamp)" : ""),
                setting);
    }

    private static List<LocalDateTime> times(TestSink sink, String folder, String key) {
        return sink.dfmValues(folder, "/fileInfo/" + key).stream()
                .map(LocalDateTime::parse)
                .toList();
    }

    private static List<LocalDateTime> changeNames(TestSink sink) {
        return sink.dfmValues(CHANGES, "/fileInfo/name").stream()
                .map(name -> LocalDateTime.parse(name, CHANGE_NAME))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"landing", "partitioned", "snapshots"})
    void writeTimesRiseWithNamesThoughATasksClockIsBehind(String layout) {
        TestSink ahead = sink(layout, "file.max.records=2");
        TestSink behind = sink(layout, "file.max.records=2");
        ahead.now += 3_600_000;
        ScriptedTable table =
                new ScriptedTable(ahead, 1, 2, 3, 4, 5, 6, 7).snapshot(0, 3).flush();
        table.sink = behind.seek(3);
        table.snapshot(3, 7).write(1, 2, 3).flush();

        for (String folder : List.of(LOAD, CHANGES)) {
            List<LocalDateTime> starts = times(behind, folder, "startWriteTimestamp");
            List<LocalDateTime> ends = times(behind, folder, "endWriteTimestamp");
            assertThat(starts).hasSizeGreaterThan(1).isSorted().doesNotHaveDuplicates();
            assertThat(ends).isSorted().doesNotHaveDuplicates();
            assertThat(starts)
                    .zipSatisfy(ends, (start, end) -> assertThat(start).isBeforeOrEqualTo(end));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"landing", "snapshots"})
    void loadsAndChangesOfOneBatchAreToldApartByWholeSeconds(String layout) {
        TestSink sink = sink(layout, "file.max.records=100");
        new ScriptedTable(sink, 1, 2).snapshot().write(1).snapshot().write(2).flush();

        List<LocalDateTime> loads = times(sink, LOAD, "startWriteTimestamp");
        List<LocalDateTime> changes = changeNames(sink);
        assertThat(loads)
                .hasSize(2)
                .zipSatisfy(
                        changes,
                        (load, change) -> assertThat(change.withNano(0)).isAfter(load.withNano(0)));
        assertThat(loads.get(1)).isAfterOrEqualTo(changes.get(0));
    }

    @ParameterizedTest
    @CsvSource({
        "landing,postgresql,1000,1100",
        "partitioned,postgresql,1000,1100",
        "landing,mysql,binlog.000003:1000,binlog.000003:1100"
    })
    void aLoadFileHoldsOneSnapshotAndNamesItsPosition(String layout, String connector, String first, String second) {
        TestSink sink = sink(layout, "file.max.records=100");
        ScriptedTable table = new ScriptedTable(sink, 1, 2, 3);
        table.connector = connector;
        table.snapshot(0, 2).unseen(rows -> rows.delete(1)).snapshot().flush();

        assertThat(sink.dfmValues(LOAD, "/landfallInfo/snapshot")).containsExactly(first, second);
        assertThat(sink.show(LOAD, "id")).containsExactly("1", "2", "2", "3");
        assertThat(sink.dfmValues(LOAD, "/fileInfo/recordCount")).containsExactly("2", "2");
    }

    @Test
    void snapshotsOfAnIdleDatabaseShareAPositionButNoFile() {
        TestSink sink = new TestSink(lake);
        new ScriptedTable(sink, 1, 2, 3).snapshot(0, 2).snapshot().flush();

        assertThat(sink.dfmValues(LOAD, "/landfallInfo/snapshot")).containsExactly("1000", "1000");
        assertThat(sink.dfmValues(LOAD, "/fileInfo/recordCount")).containsExactly("2", "3");
    }

    @Test
    void aSnapshotWithNoPositionIsOneFileThatNamesNone() {
        TestSink sink = new TestSink(lake);
        ScriptedTable table = new ScriptedTable(sink, 1, 2, 3);
        table.connector = "other";
        table.snapshot().write(1).flush();

        assertThat(sink.dfms(LOAD))
                .singleElement()
                .matches(dfm -> dfm.at("/landfallInfo/snapshot").isNull());
        assertThat(sink.dfms(CHANGES).get(0).get("landfallInfo").has("snapshot"))
                .isFalse();
    }

    @Test
    void flatRowsNameTheirSnapshotToo() {
        TestSink sink = new TestSink(lake);
        for (long position : new long[] {4, 4, 9}) {
            sink.putKeyed(
                    Data.fields("id", 1),
                    Data.fields("id", 1, "__op", "r", "__source_file", "binlog.000001", "__source_pos", position));
        }

        assertThat(sink.flush().dfmValues(TestSink.TOPIC, "/landfallInfo/snapshot"))
                .containsExactly("binlog.000001:4", "binlog.000001:9");
    }

    /** Release 3f0f658 publishes a batch with the times in its manifest, so those must be the ledger's. */
    @Test
    void aManifestHasTheTimesOfTheSwapThatWon() {
        TestSink rival = new TestSink(lake);
        rival.now += 3_600_000;
        rival.put(TestSink.TOPIC, 1, SchemaAndValue.NULL, Data.fields("id", 1));
        AtomicInteger swaps = new AtomicInteger();
        new TestSink(lake)
                .put(TestSink.TOPIC, 2, SchemaAndValue.NULL, Data.fields("id", 0))
                .flush();
        TestSink loser = new TestSink(lake, StoreCalls.around((name, key, call) -> {
            if (name.equals("compareAndSwap") && key.contains("/ledgers/") && swaps.getAndIncrement() == 0) {
                rival.flush();
            } else if (name.equals("copyIfAbsent")) {
                throw new IllegalStateException("crash");
            }
            return call.get();
        }));
        assertThatThrownBy(loser.put(Data.fields("id", 2))::flush).hasMessageContaining("crash");

        String manifest = loser.staged().stream()
                .filter(key -> key.endsWith("/manifest"))
                .findFirst()
                .orElseThrow();
        JsonNode planned = TestSink.json(TestSink.read(lake.resolve(manifest))).at("/files/0/dfm/fileInfo");
        TestSink next = new TestSink(lake).put(Data.fields("id", 2)).flush();
        assertThat(next.show(TestSink.TOPIC, "id")).containsExactly("0", "1", "2");
        for (String key : List.of("startWriteTimestamp", "endWriteTimestamp")) {
            assertThat(times(next, TestSink.TOPIC, key))
                    .isSorted()
                    .last()
                    .isEqualTo(LocalDateTime.parse(planned.get(key).asText()));
        }
    }
}
