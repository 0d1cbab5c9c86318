package dev.landfall.simulation;

import static dev.landfall.sink.Data.fields;

import dev.landfall.sink.TestSink;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * Flat changes of one or two tables, whose deletes are whole rows, rows with only a key, or tombstones. Each record's key
 * is the id of the row that it lands as, so a record that lands in two tables shows as a row that landed twice.
 */
final class SimulatedFlatStream implements SimulatedTopic {
    private static final int NO_ROW = -1;

    private enum Tables {
        NAMED_AFTER_TOPIC,
        ONE,
        TWO,
        TWO_WITH_ROUTED_KEYS
    }

    private enum Kind {
        ROW,
        DELETE,
        KEY_ONLY_DELETE,
        TOMBSTONE,
        /** Comes right after a delete, and has its key. */
        REPEATING_TOMBSTONE
    }

    /** @param rowOffset that of the row which a delete is about, if the partition has it */
    private record Entry(Kind kind, String table, int rowOffset) {}

    private final Entry[][] log = new Entry[PARTITIONS][LENGTH];
    private final Luck luck;
    private final Promises promises;
    private final Tables tables;
    private final boolean auto;
    private final boolean schemalessValues;
    private final boolean schemalessKeys;

    SimulatedFlatStream(Luck luck, Promises promises) {
        this.luck = luck;
        this.promises = promises;
        tables = Tables.values()[luck.oneOf(0, 1, 2, 2, 3)];
        auto = luck.chance(0.3);
        schemalessValues = luck.chance(0.3);
        schemalessKeys = luck.chance(0.5);
        for (Entry[] partition : log) {
            double shareOfB = tables.compareTo(Tables.TWO) < 0 ? 0 : luck.oneOf(0, 2, 5, 10) / 10.0;
            for (int offset = 0; offset < LENGTH; offset++) {
                partition[offset] =
                        luck.chance(0.05) ? null : next(partition, offset, luck.chance(shareOfB) ? "b" : "a");
            }
        }
    }

    private Entry next(Entry[] partition, int offset, String table) {
        Entry before = offset == 0 ? null : partition[offset - 1];
        if (before != null && before.kind().name().endsWith("DELETE") && luck.chance(0.6)) {
            return new Entry(Kind.REPEATING_TOMBSTONE, before.table(), before.rowOffset());
        }
        Kind kind = Kind.values()[luck.oneOf(0, 0, 0, 1, 2, 3, 3)];
        int row = offset == 0 ? NO_ROW : luck.random.nextInt(offset);
        boolean found =
                kind != Kind.ROW && row != NO_ROW && partition[row] != null && partition[row].kind() == Kind.ROW;
        return found ? new Entry(kind, partition[row].table(), row) : new Entry(kind, table, NO_ROW);
    }

    @Override
    public String input() {
        return auto ? "auto" : "debezium_flat";
    }

    @Override
    public SinkRecord read(int partition, int offset, int era, int eraStart) {
        Entry entry = log[partition][offset];
        if (entry == null) {
            return null;
        }
        String id = Promises.rowId(partition, entry.kind() == Kind.REPEATING_TOMBSTONE ? offset - 1 : offset, 0, era);
        // The sink cannot know the table of a row that it was never shown.
        boolean knowable = entry.kind() == Kind.ROW
                || (entry.rowOffset() >= eraStart && log[partition][entry.rowOffset()] != null);
        promises.expect(id, knowable ? (tables == Tables.NAMED_AFTER_TOPIC ? NAME : entry.table()) : null);
        if (entry.kind() == Kind.REPEATING_TOMBSTONE && log[partition][offset - 1] == null) {
            promises.orphanTombstone(id);
        }
        luck.note("flat " + entry.kind().name().toLowerCase(Locale.ROOT));
        List<Object> key = new ArrayList<>(List.of("id", id));
        if (tables == Tables.TWO_WITH_ROUTED_KEYS) {
            key.addAll(List.of("__dbz__physicalTableIdentifier", "server.db." + entry.table()));
        }
        List<Object> value = new ArrayList<>(
                switch (entry.kind()) {
                    case ROW ->
                        List.of(
                                "id",
                                id,
                                Promises.OTHER_COLUMN,
                                1,
                                "__op",
                                offset % 3 == 0 ? "r" : "u",
                                "__snapshot",
                                "true");
                    case DELETE -> List.of("id", id, Promises.OTHER_COLUMN, 1, "__op", "d");
                    case KEY_ONLY_DELETE -> List.of("__deleted", "true");
                    default -> List.of();
                });
        if (!value.isEmpty() && tables != Tables.NAMED_AFTER_TOPIC) {
            value.addAll(List.of("__table", entry.table()));
        }
        return TestSink.record(
                NAME, partition, offset, 1000L + offset, data(key, schemalessKeys), data(value, schemalessValues));
    }

    private static SchemaAndValue data(List<Object> namesAndValues, boolean schemaless) {
        if (namesAndValues.isEmpty()) {
            return SchemaAndValue.NULL;
        }
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.size(); i += 2) {
            map.put(namesAndValues.get(i), namesAndValues.get(i + 1));
        }
        return schemaless ? new SchemaAndValue(null, map) : fields(namesAndValues.toArray());
    }

    @Override
    public int rowCount(int partition, int offset, int era) {
        Entry entry = log[partition][offset];
        if (entry == null || entry.kind() == Kind.REPEATING_TOMBSTONE) {
            return 0;
        }
        boolean mayBeLeftOut = auto
                && entry.kind() == Kind.TOMBSTONE
                && !promises.isExpected(Promises.rowId(partition, offset, 0, era));
        return mayBeLeftOut ? 0 : 1;
    }

    @Override
    public boolean mayRefuse(int partition, int offset) {
        Entry entry = log[partition][offset];
        luck.note("refused tombstone");
        return tables == Tables.TWO && (entry == null || entry.kind().name().endsWith("TOMBSTONE"));
    }

    @Override
    public void compactOne() {
        log[luck.random.nextInt(PARTITIONS)][luck.random.nextInt(LENGTH)] = null;
    }
}
