package dev.landfall.simulation;

import dev.landfall.sink.Data;
import dev.landfall.sink.TestSink;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * Envelopes for {@code layout=snapshots}. Each partition feeds a table of its own with snapshots, some of which Debezium
 * breaks off and starts again, and with changes and truncates. A truncate has no row, so its ID is its log position.
 */
final class SimulatedReloads implements SimulatedTopic {
    private static final Pattern ID = Pattern.compile("<(\\d+):(\\d+):(\\d+):(\\d+)>");

    /** @param mark {@code source.snapshot} */
    private record Entry(String op, String mark, int position, long millis) {}

    private record Landed(String id, int partition, int offset, int era) {}

    private final List<List<Entry>> log = new ArrayList<>();
    private final boolean[][] compacted = new boolean[PARTITIONS][LENGTH];
    private final Luck luck;

    SimulatedReloads(Luck luck) {
        this.luck = luck;
        for (int partition = 0; partition < PARTITIONS; partition++) {
            List<Entry> entries = new ArrayList<>();
            int position = 0;
            while (entries.size() < LENGTH) {
                // The position of an idle database stands still.
                position += luck.oneOf(0, 1);
                String op = List.of("r", "r", "c", "u", "t").get(luck.random.nextInt(5));
                if (op.equals("r")) {
                    addSnapshot(entries, position);
                } else {
                    entries.add(new Entry(op, "false", position, luck.oneOf(1000, 1000, 1005, 2000)));
                }
            }
            log.add(entries);
        }
    }

    private void addSnapshot(List<Entry> entries, int position) {
        int rows = luck.oneOf(1, 2, 3, 5);
        int sent = luck.chance(0.3) ? Math.max(1, rows / 2) : rows;
        for (int row = 0; row < sent; row++) {
            entries.add(new Entry("r", row == rows - 1 ? "last" : row == 0 ? "first" : "true", position, 1000));
        }
    }

    @Override
    public String input() {
        return "auto";
    }

    @Override
    public boolean mayRefuse(int partition, int offset) {
        return false;
    }

    @Override
    public void compactOne() {
        compacted[luck.random.nextInt(PARTITIONS)][luck.random.nextInt(LENGTH)] = true;
    }

    @Override
    public int rowCount(int partition, int offset, int era) {
        return compacted[partition][offset]
                ? 0
                : log.get(partition).get(offset).op().equals("u") ? 2 : 1;
    }

    @Override
    public SinkRecord read(int partition, int offset, int era, int eraStart) {
        if (compacted[partition][offset]) {
            return null;
        }
        Entry entry = log.get(partition).get(offset);
        String id = Promises.rowId(partition, offset, 0, era);
        boolean truncate = entry.op().equals("t");
        SchemaAndValue after = Data.fields("id", id);
        SchemaAndValue none = new SchemaAndValue(after.schema(), null);
        SchemaAndValue envelope = Data.fields(
                "before",
                entry.op().equals("u") ? Data.fields("id", Promises.rowId(partition, offset, 1, era)) : none,
                "after",
                truncate ? none : after,
                "source",
                Data.fields(
                        "table",
                        partition == 0 ? "a" : "b",
                        "snapshot",
                        entry.mark(),
                        "ts_ms",
                        entry.millis(),
                        "lsn",
                        truncate ? id : String.valueOf(entry.position())),
                "op",
                entry.op());
        return TestSink.record(NAME, partition, offset, 1000L + offset, SchemaAndValue.NULL, envelope);
    }

    /**
     * Requires that loads begin where the records that landed say, however those were cut into batches.
     *
     * @param loadOfRow the name of each row's load folder
     */
    void checkBoundaries(Map<String, String> loadOfRow) {
        List<Landed> rows = loadOfRow.keySet().stream()
                .map(id -> ID.matcher(id).results().findFirst().orElseThrow())
                .map(id -> new Landed(
                        id.group(),
                        Integer.parseInt(id.group(1)),
                        Integer.parseInt(id.group(2)),
                        Integer.parseInt(id.group(4))))
                .sorted(Comparator.comparing(Landed::partition)
                        .thenComparing(Landed::era)
                        .thenComparing(Landed::offset)
                        .thenComparing(Landed::id))
                .toList();
        int rowsInLoad = 0;
        for (int i = 0; i < rows.size(); i++) {
            Landed row = rows.get(i);
            boolean begins = i == 0 || rows.get(i - 1).partition() != row.partition();
            if (!begins) {
                Landed before = rows.get(i - 1);
                begins = begins(entry(before), entry(row), rowsInLoad);
                int order = loadOfRow.get(row.id()).compareTo(loadOfRow.get(before.id()));
                Promises.require(begins ? order > 0 : order == 0, "of loads: a row is in the wrong one", row.id());
            }
            rowsInLoad = begins ? 1 : rowsInLoad + 1;
        }
    }

    private boolean begins(Entry before, Entry row, int rowsInLoad) {
        if (!row.op().equals("r") || !before.op().equals("r")) {
            return row.op().equals("t") || row.op().equals("r");
        }
        if (row.mark().equals("first") && !before.mark().equals("last")) {
            luck.note("a snapshot started again");
        }
        return row.mark().equals("first")
                || row.position() != before.position()
                || (before.mark().equals("last") && rowsInLoad == 1);
    }

    private Entry entry(Landed row) {
        return log.get(row.partition()).get(row.offset());
    }
}
