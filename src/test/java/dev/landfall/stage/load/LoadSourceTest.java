package dev.landfall.stage.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.sink.Data;
import dev.landfall.sink.LandfallSinkConnector;
import dev.landfall.sink.ScriptedTable;
import dev.landfall.sink.TestSink;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With {@code layout=snapshots}, a table takes one stream of changes and refuses a second. */
class LoadSourceTest {
    private static final String SNAPSHOTS = "layout=snapshots";

    @TempDir
    Path lake;

    private ScriptedTable loaded(String... settings) {
        return new ScriptedTable(new TestSink(lake, settings), 2, 4).snapshot().flush();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSecondPartitionFailsItsTask(boolean sameTask) {
        ScriptedTable table = loaded(SNAPSHOTS);
        table.sink = sameTask ? table.sink : new TestSink(lake, SNAPSHOTS);
        table.partitions = 2;

        assertThatThrownBy(table.write(1)::flush)
                .hasMessageContainingAll(
                        "sales.orders", "orders-0 and orders-1", "a topic of one partition", "layout=landing");
        assertThat(LoadsTest.loads(table.sink)).containsExactly("2 4 .");
    }

    @Test
    void twoPartitionsInTheFirstBatchLandNothing() {
        ScriptedTable table = new ScriptedTable(new TestSink(lake, SNAPSHOTS), 1, 2);
        table.partitions = 2;

        assertThatThrownBy(table.snapshot()::flush).hasMessageContaining("two Kafka partitions");
        assertThat(table.sink.tree()).isEmpty();
        assertThat(table.sink.committable()).isZero();
    }

    @Test
    void aSecondSourceTableFailsTheTask() {
        ScriptedTable table = loaded(SNAPSHOTS, "table.name=orders");
        table.name = "orders_west";

        assertThatThrownBy(table.write(1)::flush)
                .hasMessageContainingAll("merges two source tables", "orders_west", "table.renames", "layout=landing");
    }

    @Test
    void plainRecordsAndChangesDoNotShareATable() {
        TestSink sink = loaded(SNAPSHOTS, "table.schema=sales", "table.name=orders").sink;

        assertThatThrownBy(sink.put(Data.fields("id", 1))::flush)
                .hasMessageContaining("both plain records and changes");
    }

    @Test
    void anotherTopicTakesOverOnceOffsetsAreReset() {
        ScriptedTable table = loaded(SNAPSHOTS).write(1).flush();
        new LandfallSinkConnector().alterOffsets(table.sink.settings, Map.of());
        table.sink = new TestSink(lake, SNAPSHOTS);
        table.topic = "orders-v2";
        table.millisPerChange = 0;
        table.snapshot().write(1).flush();

        assertThat(LoadsTest.loads(table.sink)).containsExactly("2 4 . I1", "1 2 4 . U1");
        assertThat(table.sink.show(ScriptedTable.CHANGES, "change_seq"))
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void aRenamedConnectorTakesOverAndTheOldOneFails() {
        ScriptedTable old = loaded(SNAPSHOTS);
        ScriptedTable renamed = loaded(SNAPSHOTS, "name=renamed");

        assertThatThrownBy(old.write(1)::flush).hasMessageContaining("two connectors land it: renamed and lake");
        assertThat(LoadsTest.loads(renamed.write(1).flush().sink)).containsExactly("2 4 .", "2 4 . I1");
    }

    @Test
    void partitionFoldersAreRefused() {
        Map<String, String> settings = Map.of(
                "name",
                "lake",
                "topics",
                "orders",
                "target.url",
                lake.toString(),
                "layout",
                "snapshots",
                "partition.by",
                "id");

        assertThat(new LandfallSinkConnector()
                        .validate(settings).configValues().stream().flatMap(value -> value.errorMessages().stream()))
                .singleElement()
                .asString()
                .contains("layout=partitioned");
    }
}
