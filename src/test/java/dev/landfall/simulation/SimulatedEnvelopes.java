package dev.landfall.simulation;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;

/** Envelopes in which each partition feeds two tables, with gaps, tombstones, bad records and a DDL. */
final class SimulatedEnvelopes implements SimulatedTopic {

    private static final Schema SOURCE =
            SchemaBuilder.struct().field("table", Schema.STRING_SCHEMA).build();
    private static final Schema[] ENVELOPES = {envelope(false), envelope(true)};

    /** @param op Debezium's letter, {@code tombstone}, or {@code bad} for one that some tasks refuse */
    private record Entry(String table, String op) {}

    private final Entry[][] log = new Entry[PARTITIONS][LENGTH];
    private final Luck luck;
    private final boolean schemaless;
    private final int ddlAt;

    SimulatedEnvelopes(Luck luck) {
        this.luck = luck;
        schemaless = luck.chance(0.5);
        ddlAt = luck.random.nextInt(2 * LENGTH);
        String[] ops = {"r", "r", "c", "c", "u", "tombstone", "bad"};
        for (Entry[] partition : log) {
            for (int offset = 0; offset < LENGTH; offset++) {
                partition[offset] = luck.chance(0.1)
                        ? null
                        : new Entry(luck.chance(0.5) ? "a" : "b", ops[luck.random.nextInt(ops.length)]);
            }
        }
    }

    private static Schema envelope(boolean wide) {
        SchemaBuilder row = SchemaBuilder.struct().optional().field("id", Schema.STRING_SCHEMA);
        Schema built = (wide ? row.field("added", Schema.OPTIONAL_INT32_SCHEMA) : row).build();
        return SchemaBuilder.struct()
                .field("before", built)
                .field("after", built)
                .field("source", SOURCE)
                .field("op", Schema.STRING_SCHEMA)
                .build();
    }

    @Override
    public String input() {
        return "auto";
    }

    @Override
    public boolean mayRefuse(int partition, int offset) {
        return log[partition][offset] == null || log[partition][offset].op().equals("bad");
    }

    @Override
    public void compactOne() {
        log[luck.random.nextInt(PARTITIONS)][luck.random.nextInt(LENGTH)] = null;
    }

    /** An update has two, with its before-image. */
    @Override
    public int rowCount(int partition, int offset, int era) {
        Entry entry = log[partition][offset];
        return entry == null || entry.op().equals("tombstone") ? 0 : entry.op().equals("u") ? 2 : 1;
    }

    @Override
    public SinkRecord read(int partition, int offset, int era, int eraStart) {
        Entry entry = log[partition][offset];
        if (entry == null) {
            return null;
        }
        Schema schema = schemaless || entry.op().equals("tombstone") ? null : ENVELOPES[offset >= ddlAt ? 1 : 0];
        Object value = null;
        if (!entry.op().equals("tombstone")) {
            String op = entry.op().equals("bad") && luck.chance(0.3) ? "c" : entry.op();
            String after = Promises.rowId(partition, offset, 0, era);
            String before = op.equals("u") ? Promises.rowId(partition, offset, 1, era) : null;
            value = schemaless ? map(entry, op, before, after, offset) : struct(schema, entry, op, before, after);
        }
        return new SinkRecord(
                NAME, partition, null, null, schema, value, offset, 1000L + offset, TimestampType.CREATE_TIME);
    }

    private static Struct struct(Schema schema, Entry entry, String op, String before, String after) {
        Schema row = schema.field("after").schema();
        return new Struct(schema)
                .put("before", before == null ? null : new Struct(row).put("id", before))
                .put("after", new Struct(row).put("id", after))
                .put("source", new Struct(SOURCE).put("table", entry.table()))
                .put("op", op);
    }

    private Map<String, Object> map(Entry entry, String op, String before, String after, int offset) {
        Map<String, Object> envelope = new HashMap<>();
        envelope.put("before", before == null ? null : Map.of("id", before));
        Map<String, Object> row = new HashMap<>(Map.of("id", after));
        row.put("added", offset >= ddlAt ? offset : null);
        envelope.put("after", row);
        envelope.put("source", Map.of("table", entry.table()));
        envelope.put("op", op);
        return envelope;
    }
}
