package dev.landfall.readers;

import static dev.landfall.sink.ScriptedTable.CHANGES;
import static dev.landfall.sink.ScriptedTable.LOAD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.sink.Data;
import dev.landfall.sink.LandfallSinkConnector;
import dev.landfall.sink.ScriptedTable;
import dev.landfall.sink.TestSink;
import dev.landfall.testing.DuckDb;
import dev.landfall.testing.ManualPage;
import dev.landfall.testing.Sandbox;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** config/rebuild.sql gives the source's table or an error, on both releases of DuckDB. */
class RebuildScriptIT {
    private static final List<Reader> READERS = List.of(Reader.DUCKDB_1_5, Reader.DUCKDB_2_0);

    @TempDir
    Path lake;

    @AfterAll
    static void stopReaders() {
        Reader.stopAll();
    }

    /** A table of six rows. Its sink lands CSV, unless the settings say otherwise. */
    private ScriptedTable table(int partitions, String... settings) {
        String[] all =
                Stream.concat(Stream.of("format=csv"), Stream.of(settings)).toArray(String[]::new);
        ScriptedTable table = new ScriptedTable(new TestSink(lake, all), 1, 2, 3, 4, 5, 6);
        table.partitions = partitions;
        return table;
    }

    private static ScriptedTable from(String connector, ScriptedTable table) {
        table.connector = connector;
        return table;
    }

    private List<List<String>> rebuilt(Reader reader) throws IOException {
        return RebuildScript.run(reader, RebuildScript.of(lake.resolve(LOAD)));
    }

    private void assertRebuilds(ScriptedTable table) throws IOException {
        table.catchUp().flush();
        for (Reader reader : READERS) {
            List<List<String>> rebuilt = rebuilt(reader);
            assertThat(rebuilt.get(0)).as("columns in %s", reader).isEqualTo(table.columns());
            assertThat(rebuilt.subList(1, rebuilt.size()))
                    .as("rows in %s", reader)
                    .containsExactlyInAnyOrderElementsOf(table.rows());
        }
    }

    private void assertStops(ScriptedTable table, String error) {
        table.flush();
        for (Reader reader : READERS) {
            // The rest of the message repeats the script.
            assertThatThrownBy(() -> rebuilt(reader), "%s must stop", reader)
                    .satisfies(e ->
                            assertThat(e.getMessage().split(" \\(see /")[0]).contains(error));
        }
    }

    static Stream<Arguments> streams() {
        Map<String, Consumer<ScriptedTable>> streams = new LinkedHashMap<>();
        streams.put("a snapshot alone", ScriptedTable::snapshot);
        streams.put("changes alone", t -> t.write(1, 2, 3, 4, 5, 6).delete(2));
        streams.put(
                "a second snapshot",
                t -> t.snapshot()
                        .write(1, 7)
                        .flush()
                        .unseen(u -> u.write(1).delete(2).delete(7))
                        .snapshot()
                        .write(3));
        streams.put(
                "a second snapshot with no row in two partitions",
                t -> t.snapshot()
                        .write(1, 2, 7)
                        .flush()
                        .unseen(u -> Stream.of(1, 2, 4, 5, 7).forEach(u::delete))
                        .snapshot()
                        .write(8));
        streams.put(
                "a snapshot that starts again",
                t -> t.snapshot(0, 4).unseen(u -> u.delete(1)).snapshot());
        streams.put(
                "a snapshot that starts again at one position",
                t -> t.snapshot(0, 4).snapshot());
        streams.put(
                "a partition that lags behind a second snapshot",
                t -> t.lag(1)
                        .snapshot()
                        .write(1, 4)
                        .flush()
                        .unseen(u -> u.delete(1).write(4))
                        .snapshot()
                        .flush());
        streams.put("a truncate and a reload in one second", t -> {
            t.snapshot().millisPerChange = 0;
            t.write(7, 8, 9).truncate().write(1, 2, 9);
        });
        streams.put(
                "a truncate that is sent again",
                t -> t.snapshot().write(7, 9).truncate().write(1, 3).resend(5));
        streams.put("a truncate that leaves nothing", t -> t.snapshot().write(1).truncate());
        streams.put(
                "a snapshot after a truncate",
                t -> t.snapshot().truncate().unseen(u -> u.write(1, 2)).snapshot());
        streams.put(
                "unchanged large values",
                t -> t.snapshot()
                        .touch(1)
                        .write(2)
                        .touch(2)
                        .touch(2)
                        .set(3, "note", null)
                        .touch(4)
                        .set(4, "note", null));
        streams.put(
                "changes of key",
                t -> t.snapshot()
                        .move(1, 7)
                        .move(7, 8)
                        .write(1)
                        .touch(8)
                        .move(2, 9)
                        .move(9, 2));
        streams.put(
                "a change of key that is sent again",
                t -> t.snapshot().move(1, 7).write(1).resend(3));
        streams.put(
                "a partition that lags behind a new column",
                t -> t.snapshot(0, 6)
                        .flush()
                        .lag(1)
                        .write(1)
                        .addColumn("more")
                        .write(2)
                        .flush());
        streams.put(
                "a partition that lags behind a dropped column",
                t -> t.addColumn("more")
                        .snapshot()
                        .flush()
                        .lag(1)
                        .write(1)
                        .dropColumn("more")
                        .write(2)
                        .flush());
        streams.put(
                "a newer structure that lands first",
                t -> t.lag(1).write(1, 4).addColumn("more").write(2, 3, 5, 6).flush());
        streams.put(
                "a column that went before the second snapshot",
                t -> t.addColumn("more")
                        .snapshot()
                        .write(1)
                        .dropColumn("more")
                        .unseen(u -> u.delete(1).delete(4))
                        .snapshot());
        return streams.entrySet().stream()
                .flatMap(stream -> Stream.of(
                        Arguments.of(
                                Named.of(stream.getKey(), stream.getValue()),
                                "postgresql",
                                3,
                                "layout=landing",
                                "format=csv"),
                        Arguments.of(
                                Named.of(stream.getKey(), stream.getValue()),
                                "mysql",
                                3,
                                "layout=landing",
                                "format=parquet"),
                        Arguments.of(
                                Named.of(stream.getKey(), stream.getValue()),
                                "postgresql",
                                1,
                                "layout=snapshots",
                                "changes.unavailable.value=null")));
    }

    @ParameterizedTest
    @MethodSource("streams")
    void rebuilds(Consumer<ScriptedTable> script, String connector, int partitions, String layout, String setting)
            throws IOException {
        ScriptedTable table = from(connector, table(partitions, layout, setting, "changes.before.image=true"));
        script.accept(table);
        assertRebuilds(table);
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("landfall.schedules", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void rebuildsARandomStream(int seed) throws IOException {
        Random random = new Random(seed);
        boolean snapshots = seed % 3 == 0;
        ScriptedTable table = table(
                snapshots ? 1 : 1 + random.nextInt(4),
                snapshots ? "layout=snapshots" : "layout=landing",
                random.nextBoolean() ? "format=csv" : "format=parquet");
        from(random.nextBoolean() ? "mysql" : "postgresql", table).snapshot().millisPerChange = random.nextInt(1, 400);
        for (int step = 0; step < 60; step++) {
            int id = random.nextInt(12);
            List<Integer> live = table.rows().stream()
                    .map(row -> Integer.valueOf(row.get(0)))
                    .toList();
            int some = live.isEmpty() ? -1 : live.get(random.nextInt(live.size()));
            switch (some < 0 ? 0 : random.nextInt(20)) {
                case 1, 2, 3 -> table.delete(some);
                case 4, 5 -> table.touch(some);
                case 6, 7 -> table.move(some, live.contains(id) ? 100 + step : id);
                case 8 -> table.truncate();
                case 9 ->
                    table.unseen(u -> u.delete(some).write(id))
                            .snapshot(0, 1)
                            .unseen(u -> u.write(id))
                            .snapshot();
                case 10 -> table.addColumn("c" + step).write(id);
                case 11 -> table.catchUp().lag(random.nextInt(table.partitions));
                case 12, 13 -> table.flush();
                case 14 -> table.write(id, id + 1).delete(id).resend(3);
                default -> table.write(id);
            }
        }
        assertRebuilds(table);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "compression=gzip",
                "csv.field.delimiter=|~",
                "csv.record.delimiter=\\r\\n",
                "csv.null.value=NULL",
                "csv.quote.char='",
                "csv.escape.char=\\",
                "csv.header=names_and_types",
                "changes.header.columns=change_seq,change_oper",
                "format=parquet"
            })
    void readsAnyTextUnderAnyName(String setting) throws IOException {
        ScriptedTable table = table(1, setting);
        Stream.of("it's \"odd\", %s", "rowid", "filename", "snapshot", "name", "header__own", "l", "rebuild", "row_id")
                .forEach(table::addColumn);
        table.snapshot().write(7);
        List<String> texts = List.of("", "NULL", "a\r\nb\nc\\", "\"'|~,\\\"", " 日本語 😀 ", "x".repeat(3_000_000));
        for (int i = 0; i < texts.size(); i++) {
            table.set(i + 1, "note", texts.get(i));
        }
        if (!setting.startsWith("changes.header")) {
            table.touch(4);
        }
        assertRebuilds(table);
    }

    @Test
    void readsALargeCsvFileWhoseTextLooksLikeRows() throws IOException {
        ScriptedTable table = table(1);
        IntStream.rangeClosed(1, 6).forEach(id -> table.unseen(u -> u.set(id, "note", "7,x\n".repeat(1_700_000 + id))));
        assertRebuilds(table.snapshot());
    }

    @Test
    void aTruncateInOnePartitionNeedsNoPosition() throws IOException {
        assertRebuilds(from("other", table(1)).snapshot().write(7).truncate().write(1));
    }

    @Test
    void aSnapshotsLayoutNeedsNoPositionAndNoOlderLoad() throws IOException {
        ScriptedTable table =
                from("other", table(1, "layout=snapshots")).snapshot().write(7).flush();
        List<String> older = table.sink.tree();
        table.unseen(u -> u.delete(1)).snapshot().write(2).flush();
        for (String file : older) {
            Files.delete(lake.resolve(file));
        }
        assertRebuilds(table);
    }

    @Test
    void aRestoredDatabaseStartsItsLogAgain() throws IOException {
        ScriptedTable table = table(3).snapshot().write(7).flush();
        table.position = 10;
        assertRebuilds(table.unseen(u -> u.delete(7)).snapshot().write(1));
    }

    @Test
    void recordsThatLandAgainChangeNothing() throws IOException {
        Consumer<ScriptedTable> script = t -> t.snapshot()
                .write(7)
                .unseen(u -> u.delete(7))
                .snapshot()
                .move(1, 8)
                .touch(2)
                .flush();
        ScriptedTable first = table(3);
        script.accept(first);
        new LandfallSinkConnector().alterOffsets(first.sink.settings, Map.of());
        ScriptedTable again = table(3);
        script.accept(again);
        assertThat(again.sink.dfmValues(LOAD, "/landfallInfo/sources/0/generation"))
                .contains("0", "1");
        assertRebuilds(again);
    }

    @Test
    void aSnapshotWithAPositionReplacesOneThatAnOlderReleaseLanded() throws IOException {
        ScriptedTable table = table(3).snapshot().write(7).flush();
        forgetSnapshotPositions(table);
        assertRebuilds(table);
        assertRebuilds(table.unseen(u -> u.delete(7).delete(1)).snapshot());
    }

    @Test
    void aSnapshotThatAnUpgradeInterruptedStaysWhole() throws IOException {
        ScriptedTable table = table(3).snapshot(0, 3).flush();
        forgetSnapshotPositions(table);
        assertRebuilds(table.snapshot(3, 6).write(1));
    }

    private void forgetSnapshotPositions(ScriptedTable table) throws IOException {
        for (String name : table.sink.tree()) {
            if (name.endsWith(".dfm")) {
                ObjectNode dfm = (ObjectNode) TestSink.json(Files.readString(lake.resolve(name)));
                dfm.withObjectProperty("landfallInfo").remove("snapshot");
                Files.writeString(lake.resolve(name), dfm.toString());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"layout=landing", "layout=snapshots"})
    void anUnfinishedReloadStopsItUnlessItIsAskedFor(String layout) throws IOException {
        ScriptedTable table = table(1, layout).snapshot().write(1).snapshot(0, 2);
        assertStops(table, "The newest snapshot has not ended");
        String asked = "SET VARIABLE partial_table = true;" + RebuildScript.of(lake.resolve(LOAD))
                + "RESET VARIABLE partial_table";
        assertThat(RebuildScript.run(Reader.DUCKDB_2_0, asked)).hasSize(1 + 2);
        assertRebuilds(table.snapshot(2, 6));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "format=json | Land the table as CSV or Parquet",
                "layout=partitioned | layout=partitioned",
                "dfm.enabled=false | There is no .dfm file",
                "dfm.extensions=false | dfm.extensions=true",
                "csv.header=none | csv.header=none",
                "csv.record.delimiter=0x02 | csv.record.delimiter",
                "changes.header.columns=change_oper,change_mask | Put change_seq and change_oper",
                "changes.header.columns=change_seq,change_oper | Put change_mask"
            })
    void aSettingThatItCannotReadStopsIt(String setting, String error) {
        ScriptedTable table =
                setting.endsWith("partitioned") ? table(1, setting, "partition.by=id") : table(1, setting);
        assertStops(table.snapshot().touch(1), error);
    }

    static Stream<Arguments> unclearStreams() {
        return Stream.of(
                unclear("other", "A key is twice", t -> t.snapshot().snapshot()),
                unclear(
                        "other",
                        "loaded again",
                        t -> t.write(7).unseen(u -> u.delete(7)).snapshot()),
                unclear(
                        "other",
                        "against a truncate",
                        t -> t.snapshot().write(1).truncate()),
                unclear("postgresql", "against a truncate", t -> {
                    t.snapshot().truncate().position = 10;
                    t.millis += 3_600_000;
                    t.write(1);
                }),
                unclear("postgresql", "An older snapshot follows", t -> {
                    t.snapshot().millis -= 3_600_000;
                    t.unseen(u -> u.delete(1)).snapshot();
                }),
                unclear("postgresql", "no earlier value for its unavailable note", t -> t.touch(1)),
                unclear("postgresql", "lf__", t -> t.addColumn("lf__own").snapshot()),
                unclear(
                        "postgresql",
                        "differ only in case",
                        t -> t.addColumn("Note").snapshot()));
    }

    private static Arguments unclear(String connector, String error, Consumer<ScriptedTable> script) {
        return Arguments.of(connector, error, script);
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("unclearStreams")
    void aStreamThatItCannotOrderStopsIt(String connector, String error, Consumer<ScriptedTable> script) {
        ScriptedTable table = from(connector, table(3));
        script.accept(table);
        assertStops(table, error);
    }

    @Test
    void aMergedTableKeepsEachSourcesSnapshotUntilOneIsTruncated() throws IOException {
        ScriptedTable east = table(1, "table.name=orders").snapshot().write(1).flush();
        ScriptedTable west = new ScriptedTable(east.sink, 11, 12);
        west.name = "west";
        west.position = 5000;
        west.snapshot().flush();
        assertThat(rebuilt(Reader.DUCKDB_2_0)).hasSize(1 + 8);
        assertStops(west.truncate(), "merged table was truncated");
    }

    @Test
    void aSourceOfAMergedTableThatIsLoadedAgainStopsIt() {
        ScriptedTable east = table(1, "table.name=orders").snapshot();
        ScriptedTable west = new ScriptedTable(east.flush().sink);
        west.name = "west";
        assertStops(west.write(11).unseen(u -> u.write(11)).snapshot(), "merged table was loaded again");
    }

    @ParameterizedTest
    @CsvSource({
        "layout=landing," + LOAD,
        "layout=landing," + CHANGES,
        "layout=snapshots," + LOAD,
        "layout=snapshots," + CHANGES
    })
    void aFileThatWasMovedAwayStopsIt(String layout, String folder) throws IOException {
        ScriptedTable table = table(1, layout)
                .snapshot(0, 3)
                .flush()
                .snapshot(3, 6)
                .write(1)
                .flush()
                .write(2)
                .flush();
        Path first = table.sink.dataFiles(folder).get(0);
        Files.delete(Path.of(first.toString().replace(".csv", ".dfm")));
        assertStops(table, first.getFileName() + " is missing");
    }

    @Test
    void aChangeOfLayoutStopsIt() {
        ScriptedTable table = table(1).snapshot().flush();
        table.sink = new TestSink(lake, "format=csv", "layout=snapshots").seek(6);
        assertStops(table.write(1), "both layout=landing and layout=snapshots");
    }

    @Test
    void aChangeOfKeyColumnsStopsIt() {
        ScriptedTable table = table(1).snapshot().flush();
        table.sink = new TestSink(lake, "format=csv", "table.primary.key=note").seek(6);
        assertStops(table.write(1), "primary key has changed");
    }

    @Test
    void nanosecondsInCsvStopIt() {
        ScriptedTable table = table(1);
        Schema nanos =
                SchemaBuilder.int64().name("io.debezium.time.NanoTimestamp").build();
        upsert(table, 1, new SchemaAndValue(nanos, 1_000_000_001L));
        assertStops(table, "nanoseconds");
    }

    /** An update of a table with one more column, {@code v}. Key and value bring their own types. */
    private static void upsert(ScriptedTable table, Object id, Object value) {
        upsert(table, 0, table.millis++, id, value);
    }

    private static void upsert(ScriptedTable table, int partition, long millis, Object id, Object value) {
        table.sink.put(
                table.topic,
                partition,
                Data.fields("id", id),
                Data.fields(
                        "after", Data.fields("id", id, "v", value),
                        "source", Data.fields("connector", "mysql", "db", "sales", "table", "orders", "ts_ms", millis),
                        "op", "u"));
    }

    private static SchemaAndValue decimal(String digits) {
        BigDecimal value = new BigDecimal(digits);
        return new SchemaAndValue(Decimal.builder(value.scale()).optional().build(), value);
    }

    static Stream<Arguments> changesOfType() {
        return Stream.of("format=csv", "format=parquet")
                .flatMap(format -> Stream.of(
                        Arguments.of(format, decimal("1.25"), decimal("1.234567"), "1.250000", "1.234567"),
                        Arguments.of(format, 1.5f, decimal("1234567.89"), "1.50", "1234567.89"),
                        Arguments.of(format, 2f, 16_777_217L, "2", "16777217"),
                        Arguments.of(format, 7, "007", "7", "007"),
                        Arguments.of(format, "007", 7, "007", "7")));
    }

    @ParameterizedTest
    @MethodSource("changesOfType")
    void aChangeOfTypeKeepsBothValues(String format, Object older, Object newer, String first, String second)
            throws IOException {
        ScriptedTable table = table(1, format);
        upsert(table, 1, older);
        upsert(table, 2L, newer);
        table.flush();
        for (Reader reader : READERS) {
            assertThat(rebuilt(reader)).containsExactly(List.of("id", "v"), List.of("1", first), List.of("2", second));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"format=csv", "format=parquet"})
    void aValueThatItsNewTypeWouldRoundStopsItUntilItsRowChanges(String format) throws IOException {
        ScriptedTable table = table(1, format);
        upsert(table, 1, 1.5);
        upsert(table, 2, 3L);
        assertStops(table, "A value of v does not fit");
        upsert(table, 1, 2L);
        table.flush();
        assertThat(rebuilt(Reader.DUCKDB_2_0))
                .containsExactly(List.of("id", "v"), List.of("1", "2"), List.of("2", "3"));
    }

    @Test
    void aParquetColumnThatWidensTwiceKeepsItsIntegers() throws IOException {
        ScriptedTable table = table(1, "format=parquet");
        upsert(table, 1, Long.MAX_VALUE);
        upsert(table, 2, 1.5);
        upsert(table, 3, "x");
        table.flush();
        assertThat(rebuilt(Reader.DUCKDB_2_0).stream().map(row -> row.get(1)))
                .containsExactly("v", "9223372036854775807", "1.5", "x");
    }

    @Test
    void anOlderTypeThatLandsLastDoesNotWin() throws IOException {
        ScriptedTable table = table(2);
        upsert(table, 0, 2000, 2, decimal("1.234567"));
        upsert(table.flush(), 1, 1000, 1, decimal("1.25"));
        table.flush();
        assertThat(rebuilt(Reader.DUCKDB_2_0).stream().map(row -> row.get(1)))
                .containsExactly("v", "1.250000", "1.234567");
    }

    @Test
    void aKeyThatBecomesTextStopsIt() {
        ScriptedTable table = table(1);
        upsert(table, decimal("1.00"), "a");
        upsert(table, "1", "b");
        assertStops(table, "or its type has");
    }

    @Test
    void aKeyThatMovesToAnotherPartitionKeepsItsOrder() throws IOException {
        ScriptedTable table = table(3).snapshot();
        table.millisPerChange = 0;
        table.write(2, 5).partitions = 2;
        assertRebuilds(table.write(2).touch(5));
    }

    @ParameterizedTest
    @ValueSource(strings = {"layout=landing", "layout=snapshots"})
    void aTableThatWasOnlyEverTruncatedIsEmpty(String layout) throws IOException {
        assertRebuilds(table(1, layout).truncate());
    }

    @Test
    void loadFilesThatWereAllMovedAwayStopIt() {
        ScriptedTable table = table(3).snapshot().write(1).flush();
        Sandbox.deleteTree(lake.resolve(LOAD));
        assertStops(table, "There are no load files");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", LOAD + "/.", CHANGES, LOAD + "/snapshot=20250121T083115Z"})
    void aFolderThatIsNotATablesOwnStopsIt(String folder) {
        table(1, "layout=snapshots").snapshot().write(1).flush();
        assertThatThrownBy(() -> RebuildScript.run(Reader.DUCKDB_2_0, RebuildScript.of(lake.resolve(folder))))
                .hasMessageContaining("Invalid Input Error: The variable folder must end in");
    }

    @Test
    void aFolderWhoseNameLooksLikeAPatternIsReadAsItIs() throws IOException {
        lake = lake.resolve("it's [1]*?");
        assertRebuilds(table(1).snapshot().write(1));
    }

    /** DuckDB's shell runs each statement by itself, and goes on after one that fails. */
    @Test
    void anErrorInTheShellLeavesNoTableOfAnEarlierRun() throws Exception {
        ScriptedTable table = table(1).snapshot().flush();
        try (DuckDb duck = new DuckDb()) {
            duck.run(RebuildScript.of(lake.resolve(LOAD)));
            table.write(1).snapshot(0, 2).flush();
            for (String statement : RebuildScript.of(lake.resolve(LOAD)).split("(?m)(?<=^[^-].{0,200};)\n")) {
                catchThrowable(() -> duck.run(statement));
            }
            assertThat(duck.column("SHOW ALL TABLES")).isEmpty();
        }
    }

    @Test
    void thePagesShortQueryRebuildsASimpleTable() throws IOException {
        ScriptedTable table = from("mysql", table(3, "format=parquet", "changes.before.image=true"));
        table.snapshot()
                .write(1, 7, 1)
                .delete(2)
                .flush()
                .addColumn("more")
                .write(3)
                .delete(7)
                .flush();
        String query = ManualPage.named("loading")
                .section("A table from its changes")
                .blocks()
                .get(0);
        assertThat(query.lines()).hasSizeLessThanOrEqualTo(10);
        for (Reader reader : READERS) {
            List<List<String>> rebuilt = RebuildScript.run(reader, query.replace("'lake/", "'" + lake + "/"));
            assertThat(rebuilt.get(0)).isEqualTo(table.columns());
            assertThat(rebuilt.subList(1, rebuilt.size())).isEqualTo(table.rows());
        }
    }
}
