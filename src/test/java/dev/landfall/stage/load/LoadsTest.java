package dev.landfall.stage.load;

import static dev.landfall.sink.ScriptedTable.CHANGES;
import static dev.landfall.sink.ScriptedTable.LOAD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.cli.Cli;
import dev.landfall.sink.Data;
import dev.landfall.sink.LandfallSinkConnector;
import dev.landfall.sink.LoggedWarnings;
import dev.landfall.sink.ScriptedTable;
import dev.landfall.sink.StoreCalls;
import dev.landfall.sink.TestSink;
import dev.landfall.testing.LandedFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where {@code layout=snapshots} begins a load, and what each load holds. */
class LoadsTest {
    private static final String SNAPSHOTS = "layout=snapshots";

    @TempDir
    Path lake;

    /**
     * For each load, the keys in its load files, then its changes. A {@code .} follows a file that is marked as the load's
     * last. Where other files end does not show.
     */
    static List<String> loads(TestSink sink) {
        Map<String, StringBuilder> loads = new TreeMap<>();
        for (String table : List.of(LOAD, CHANGES)) {
            List<JsonNode> dfms = sink.dfms(table);
            List<Path> files = sink.dataFiles(table);
            for (int i = 0; i < files.size(); i++) {
                StringBuilder load = loads.computeIfAbsent(
                        files.get(i).getParent().getFileName().toString(), folder -> new StringBuilder());
                TestSink.read(files.get(i))
                        .lines()
                        .map(TestSink::json)
                        .forEach(row -> load.append(" ")
                                .append(row.path("header__change_oper").asText())
                                .append(row.get("id")));
                load.append(dfms.get(i).at("/landfallInfo/lastSnapshotRow").asBoolean() ? " ." : "");
            }
        }
        return loads.values().stream().map(load -> load.toString().strip()).toList();
    }

    static Stream<Arguments> streams() {
        return Stream.of(
                stream(
                        "a snapshot after changes",
                        t -> t.snapshot().delete(1).snapshot().write(2),
                        "1 2 3 . D1",
                        "2 3 . U2"),
                stream(
                        "a snapshot at another position",
                        t -> t.snapshot(0, 2).unseen(u -> u.delete(1)).snapshot(1, 2),
                        "1 2",
                        "3 ."),
                stream("a snapshot that starts again", t -> t.snapshot(0, 2).snapshot(), "1 2", "1 2 3 ."),
                stream("two snapshots of an idle database", t -> t.snapshot().snapshot(), "1 2 3 .", "1 2 3 ."),
                stream(
                        "two snapshots of one row",
                        t -> t.unseen(u -> u.delete(1).delete(2)).snapshot().snapshot(),
                        "3 .",
                        "3 ."),
                stream("a truncate", t -> t.snapshot().write(4).truncate().write(5), "1 2 3 . I4", ". I5"),
                stream("two truncates", t -> t.snapshot().truncate().truncate(), "1 2 3 .", ".", "."),
                stream(
                        "a snapshot after a truncate",
                        t -> t.truncate().unseen(u -> u.write(8, 9)).snapshot(),
                        ".",
                        "8 9 ."),
                stream("changes with no load", t -> t.write(1, 4), ". U1 I4"),
                stream("changes after an unmarked end", t -> t.snapshot(0, 2).write(1), "1 2 . U1"),
                stream("an incremental snapshot", t -> t.snapshot().incrementalSnapshot(), "1 2 3 . U1 U2 U3"),
                stream(
                        "a DDL",
                        t -> t.snapshot()
                                .write(1)
                                .addColumn("more")
                                .write(2)
                                .dropColumn("more")
                                .write(3),
                        "1 2 3 . U1 U2 U3"));
    }

    private static Arguments stream(String name, Consumer<ScriptedTable> script, String... loads) {
        return Arguments.of(Named.of(name, script), List.of(loads));
    }

    @ParameterizedTest
    @MethodSource("streams")
    void oneBatchDrawsTheBoundaries(Consumer<ScriptedTable> script, List<String> loads) {
        TestSink sink = new TestSink(lake, SNAPSHOTS);
        script.accept(new ScriptedTable(sink, 1, 2, 3));

        assertThat(loads(sink.flush())).isEqualTo(loads);
        assertThat(Cli.run("verify", lake).result()).endsWith("ok");
    }

    /** Each task lands one record more than the one before it, and reads from the start. */
    @ParameterizedTest
    @MethodSource("streams")
    void aRebalanceAfterEachRecordDrawsTheSame(Consumer<ScriptedTable> script, List<String> loads) {
        TestSink sink = null;
        for (int records = 1; records <= 8; records++) {
            sink = new TestSink(lake, SNAPSHOTS).readOnlyUpTo(records);
            script.accept(new ScriptedTable(sink, 1, 2, 3));
            sink.flush();
        }

        assertThat(loads(sink)).isEqualTo(loads);
        assertThat(Cli.run("verify", lake).result()).endsWith("ok");
    }

    @Test
    void aCrashAtEachRequestOfAReloadDrawsTheSame() {
        int crashAt = 0;
        for (boolean crashed = true; crashed; crashAt++) {
            Path own = lake.resolve("crash" + crashAt);
            new ScriptedTable(new TestSink(own, SNAPSHOTS), 1, 2).snapshot().flush();
            AtomicInteger left = new AtomicInteger(Integer.MAX_VALUE);
            TestSink doomed = new TestSink(
                    own,
                    StoreCalls.before(name -> {
                        if (left.getAndDecrement() <= 0) {
                            throw new IllegalStateException("crash");
                        }
                    }),
                    SNAPSHOTS);
            left.set(crashAt);
            crashed = catchThrowable(() -> reload(doomed)) != null;
            TestSink next = reload(new TestSink(own, SNAPSHOTS));

            assertThat(loads(next))
                    .as("after a crash at request %d", crashAt)
                    .containsExactly("1 2 . I3", ". I4 I5", "4", "4 5 . D4");
            assertThat(Cli.run("verify", own).result()).endsWith("ok");
        }
        assertThat(crashAt).isGreaterThan(20);
    }

    private static TestSink reload(TestSink sink) {
        return new ScriptedTable(sink, 1, 2)
                .snapshot()
                .write(3)
                .truncate()
                .write(4, 5)
                .snapshot(0, 1)
                .snapshot()
                .delete(4)
                .flush()
                .sink;
    }

    @Test
    void eachLoadHasAFolderOfItsOwnSecondAndCountsFromOne() {
        TestSink sink = new TestSink(lake, SNAPSHOTS, "format=csv", "compression=gzip");
        ScriptedTable table = new ScriptedTable(sink, 1, 2).snapshot(0, 1).flush();
        table.snapshot(1, 2).write(1).truncate().truncate().write(1).flush();

        assertThat(sink.tree().stream().filter(name -> !name.endsWith(".dfm")))
                .containsExactly(
                        "sales.orders/snapshot=20250121T083115Z/LOAD00000001.csv.gz",
                        "sales.orders/snapshot=20250121T083115Z/LOAD00000002.csv.gz",
                        "sales.orders/snapshot=20250121T083216Z/LOAD00000001.csv.gz",
                        "sales.orders/snapshot=20250121T083217Z/LOAD00000001.csv.gz",
                        "sales.orders__ct/snapshot=20250121T083115Z/20250121-083216000.csv.gz",
                        "sales.orders__ct/snapshot=20250121T083217Z/20250121-083218000.csv.gz");
        LandedFiles.inFolder(lake).check();
    }

    @Test
    void loadsBeginAfterTheFoldersThatWereThereBefore() throws IOException {
        Path old = Files.createDirectories(lake.resolve(LOAD + "/snapshot=20260101T000000Z"));
        Files.writeString(old.resolve("LOAD00000007.csv"), "id\n");
        TestSink sink =
                new ScriptedTable(new TestSink(lake, SNAPSHOTS), 1).snapshot().flush().sink;

        assertThat(sink.tree()).contains(LOAD + "/snapshot=20260101T000001Z/LOAD00000001.json");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "parquet"})
    void anEmptyLoadHasTheTablesColumnsAndKey(String format) {
        TestSink sink = new TestSink(lake, SNAPSHOTS, "format=" + format);
        new ScriptedTable(sink, 1)
                .snapshot()
                .flush()
                .addColumn("more")
                .truncate()
                .flush();

        assertThat(sink.dfmValues(LOAD, "/fileInfo/recordCount")).containsExactly("1", "0");
        assertThat(sink.dfmValues(LOAD, "/landfallInfo/snapshot")).containsExactly("1000", "1100");
        assertThat(sink.columns(LOAD)).containsExactly("id INT4", "note STRING", "more STRING");
        assertThat(sink.key(LOAD)).containsExactly("id");
        assertThat(sink.dataFiles(CHANGES)).isEmpty();
        assertThat(Cli.run("verify", lake).result()).endsWith("ok");
        if (!format.equals("json")) {
            LandedFiles.inFolder(lake).check();
        }
    }

    @Test
    void theSequenceRisesThroughAResetOfOffsetsAndAClockThatGoesBack() {
        TestSink first = new TestSink(lake, SNAPSHOTS, "changes.before.image=true");
        ScriptedTable table = new ScriptedTable(first, 1, 2);
        table.connector = "mysql";
        table.millisPerChange = 0;
        table.snapshot().write(3, 1).flush();
        new LandfallSinkConnector().alterOffsets(first.settings, Map.of());
        table.sink = new TestSink(lake, SNAPSHOTS);
        table.millis -= 60_000;
        table.write(4).truncate().write(5).flush();

        List<String> changes = table.sink.show(CHANGES, "change_seq", "change_oper");
        assertThat(changes)
                .containsExactly(
                        "20250121082015000000000000000000002 I",
                        "20250121082015000000000000000000003 B",
                        "20250121082015000000000000000000003 U",
                        "20250121082015010000000000000000000 I",
                        "20250121082015010000000000000000002 I");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aRewindIntoTheSnapshotIsRefusedAndOneToItsStartLandsItAgain(int offset) {
        TestSink first = new TestSink(lake, SNAPSHOTS);
        new ScriptedTable(first, 1, 2, 3).snapshot().write(1).flush();

        new LandfallSinkConnector().alterOffsets(first.settings, Map.of());
        ScriptedTable rest = new ScriptedTable(new TestSink(lake, SNAPSHOTS).seek(offset), 1, 2, 3);
        assertThatThrownBy(rest.snapshot(offset, 3).write(1)::flush)
                .hasMessageContainingAll("in the middle of the snapshot of table sales.orders", "first row");
        assertThat(loads(first)).containsExactly("1 2 3 . U1");

        new LandfallSinkConnector().alterOffsets(first.settings, Map.of());
        new ScriptedTable(new TestSink(lake, SNAPSHOTS), 1, 2, 3)
                .snapshot()
                .write(1)
                .flush();
        assertThat(loads(first)).containsExactly("1 2 3 . U1", "1 2 3 . U1");
    }

    @Test
    void plainRecordsOfManyPartitionsAreOneEndlessLoad() {
        TestSink sink = new TestSink(lake, SNAPSHOTS);
        TestSink other = new TestSink(lake, SNAPSHOTS);
        for (int id = 0; id < 4; id++) {
            (id % 2 == 0 ? sink : other)
                    .put(TestSink.TOPIC, id, SchemaAndValue.NULL, Data.fields("id", id))
                    .flush();
        }

        assertThat(sink.dataFiles(TestSink.TOPIC))
                .extracting(
                        file -> lake.resolve(TestSink.TOPIC).relativize(file).toString())
                .containsExactlyElementsOf(IntStream.rangeClosed(1, 4)
                        .mapToObj(n -> "snapshot=20250121T083115Z/LOAD0000000" + n + ".json")
                        .toList());
        assertThat(sink.dfmValues(TestSink.TOPIC, "/landfallInfo/lastSnapshotRow"))
                .containsOnly("false");
    }

    @Test
    void twoTasksThatBothBeginTheFirstLoadShareIt() {
        TestSink winner =
                new TestSink(lake, SNAPSHOTS).put(TestSink.TOPIC, 1, SchemaAndValue.NULL, Data.fields("id", 1));
        TestSink loser = new TestSink(
                lake,
                StoreCalls.around((name, key, call) -> {
                    if (key.endsWith("/manifest")) {
                        winner.flush();
                    }
                    return call.get();
                }),
                SNAPSHOTS);

        loser.put(Data.fields("id", 2)).flush();

        assertThat(loser.show(TestSink.TOPIC, "id")).containsExactly("1", "2");
        assertThat(loser.dataFiles(TestSink.TOPIC).stream().map(Path::getParent).distinct())
                .hasSize(1);
    }

    @Test
    void aLoadThatBeginsInTheMiddleOfASnapshotIsWarnedOf() {
        ScriptedTable table = new ScriptedTable(new TestSink(lake, SNAPSHOTS), 1, 2, 3);

        assertThat(LoggedWarnings.during(() -> table.snapshot(1, 3).flush()))
                .singleElement()
                .asString()
                .contains("lacks rows");
        assertThat(LoggedWarnings.during(
                        () -> table.write(1).snapshot().truncate().flush()))
                .isEmpty();
    }

    @Test
    void verifyFindsAGapAcrossLoadsAndTakesOneLoadsFolder() throws IOException {
        TestSink sink = new TestSink(lake, SNAPSHOTS, "file.max.records=1");
        new ScriptedTable(sink, 1, 2).snapshot().snapshot().flush();
        List<Path> files = sink.dataFiles(LOAD);
        assertThat(files).hasSize(4);
        assertThat(Cli.run("verify", files.get(3).getParent()).result()).endsWith("ok");

        Files.delete(files.get(1));
        Files.delete(files.get(1).resolveSibling("LOAD00000002.dfm"));
        Cli cli = Cli.run("verify", lake);
        cli.assertFails(1, "found");
        assertThat(cli.out()).contains(lake.relativize(files.get(2)) + ": the chain is broken");
    }
}
