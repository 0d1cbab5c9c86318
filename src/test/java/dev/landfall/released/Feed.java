package dev.landfall.released;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * A connector and the records of its one partition, in three batches: the release published the first, committed the
 * second, and never saw the third. Recorded releases depend on these values, so add a feed rather than change one.
 *
 * @param name of both the connector and the topic
 * @param blockedFolder where the second batch cannot be published while it is recorded
 */
record Feed(String name, Map<String, String> settings, String blockedFolder, List<List<Message>> batches) {
    private static final long TIME = 1_737_448_215_000L;

    private static final Schema KEY = struct("Key").build();
    private static final Schema UNION = SchemaBuilder.struct()
            .name("io.confluent.connect.avro.Union")
            .field("int", Schema.OPTIONAL_INT32_SCHEMA)
            .field("string", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    private static final Schema ORDER =
            struct("Order").field("price", Decimal.schema(2)).build();
    private static final Schema WIDER_ORDER = struct("Order")
            .field("price", Decimal.schema(2))
            .field("note", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    private static final Schema VISIT =
            struct("Visit").field("region", Schema.STRING_SCHEMA).build();
    private static final Schema ITEM = struct("shop.sales.items.Value")
            .field("name", Schema.OPTIONAL_STRING_SCHEMA)
            .optional()
            .build();
    private static final Schema SOURCE = SchemaBuilder.struct()
            .name("io.debezium.connector.postgresql.Source")
            .field("connector", Schema.STRING_SCHEMA)
            .field("name", Schema.STRING_SCHEMA)
            .field("ts_ms", Schema.INT64_SCHEMA)
            .field("snapshot", Schema.OPTIONAL_STRING_SCHEMA)
            .field("db", Schema.STRING_SCHEMA)
            .field("schema", Schema.STRING_SCHEMA)
            .field("table", Schema.STRING_SCHEMA)
            .build();
    private static final Schema ENVELOPE = SchemaBuilder.struct()
            .name("shop.sales.items.Envelope")
            .field("before", ITEM)
            .field("after", ITEM)
            .field("source", SOURCE)
            .field("op", Schema.STRING_SCHEMA)
            .build();
    private static final Schema FLAT_STOCK = struct("shop.sales.stock.Value")
            .field("count", Schema.INT32_SCHEMA)
            .field("__op", Schema.STRING_SCHEMA)
            .field("__table", Schema.STRING_SCHEMA)
            .build();

    static final List<Feed> ALL = List.of(
            // A ledger stores each version's column types, so a type that is read differently would make a new version.
            new Feed(
                    "types",
                    Map.of("format", "json", "kafka.columns", "offset"),
                    "types",
                    List.of(List.of(everyType(1)), List.of(everyType(2)), List.of(everyType(3)))),
            new Feed(
                    "orders",
                    Map.of("format", "csv"),
                    "orders",
                    List.of(
                            List.of(row(ORDER, 1, new BigDecimal("1.25")), row(ORDER, 2, new BigDecimal("-0.50"))),
                            List.of(
                                    row(ORDER, 3, new BigDecimal("3.00")),
                                    row(WIDER_ORDER, 4, new BigDecimal("4.10"), "a \"gift\"")),
                            List.of(row(WIDER_ORDER, 5, new BigDecimal("5.99"), null)))),
            new Feed(
                    "events",
                    Map.of("format", "json"),
                    "events",
                    List.of(
                            List.of(new Message(1, Map.of("n", 1L))),
                            List.of(new Message(2, Map.of("tags", List.of("a", 2)))),
                            List.of(new Message(3, Map.of("n", 3L))))),
            new Feed(
                    "visits",
                    Map.of("layout", "partitioned", "partition.by", "region"),
                    "visits/region=us",
                    List.of(
                            List.of(row(VISIT, 1, "us")),
                            List.of(row(VISIT, 2, "eu"), row(VISIT, 3, "us")),
                            List.of(row(VISIT, 4, "eu")))),
            new Feed(
                    "envelopes",
                    Map.of("format", "csv"),
                    "sales.items__ct",
                    List.of(
                            List.of(change("r", 1, "bolt"), change("c", 2, "nut")),
                            List.of(change("r", 3, "washer"), change("u", 2, "wing nut"), change("d", 1, "bolt")),
                            List.of(new Message(1, null), change("u", 3, "spring washer")))),
            // The third batch has only tombstones, which need the stored hint to find their table. Its first belongs
            // to the delete before it, which only the ledger remembers.
            new Feed(
                    "flat",
                    Map.of("format", "json"),
                    "stock__ct",
                    List.of(
                            List.of(row(FLAT_STOCK, 1, 10, "c", "stock")),
                            List.of(row(FLAT_STOCK, 2, 20, "c", "stock"), row(FLAT_STOCK, 1, 10, "d", "stock")),
                            List.of(new Message(1, null), new Message(2, null)))));

    /** @param value a struct, a schemaless map, or null for a tombstone */
    record Message(int id, Object value) {}

    /** The records of the batches from {@code first} to {@code last}, counted from 1. */
    List<SinkRecord> records(int first, int last) {
        List<SinkRecord> records = new ArrayList<>();
        int offset = 0;
        for (int batch = 1; batch <= last; batch++) {
            for (Message message : batches.get(batch - 1)) {
                if (batch >= first) {
                    records.add(record(message, offset));
                }
                offset++;
            }
        }
        return records;
    }

    Map<String, String> settings(String target) {
        Map<String, String> all = new HashMap<>(settings);
        all.putAll(Map.of("name", name, "topics", name, "target.url", target, "file.max.age.ms", "50"));
        return all;
    }

    private SinkRecord record(Message message, int offset) {
        Schema schema = message.value() instanceof Struct struct ? struct.schema() : null;
        return new SinkRecord(
                name,
                0,
                KEY,
                fill(KEY, message.id()),
                schema,
                message.value(),
                offset,
                TIME + offset,
                TimestampType.CREATE_TIME);
    }

    private static Message row(Schema schema, Object... values) {
        return new Message((Integer) values[0], fill(schema, values));
    }

    private static Message everyType(int id) {
        List<SchemaAndValue> columns = List.of(
                new SchemaAndValue(Schema.BOOLEAN_SCHEMA, true),
                new SchemaAndValue(Schema.INT8_SCHEMA, (byte) -8),
                new SchemaAndValue(Schema.INT16_SCHEMA, (short) 16),
                new SchemaAndValue(Schema.FLOAT32_SCHEMA, 0.5f),
                new SchemaAndValue(Schema.FLOAT64_SCHEMA, 0.1),
                new SchemaAndValue(Schema.BYTES_SCHEMA, new byte[] {-1, 0}),
                debezium(SchemaBuilder.int32(), "time.Date", 20_109),
                debezium(SchemaBuilder.int64(), "time.MicroTime", 1_000_001L),
                debezium(SchemaBuilder.int64(), "time.NanoTime", 1_000_000_001L),
                debezium(
                        SchemaBuilder.string().parameter("__debezium.source.column.scale", "7"),
                        "time.ZonedTimestamp",
                        "2025-01-21T08:30:15.0000001Z"),
                debezium(SchemaBuilder.int64(), "time.Timestamp", TIME),
                debezium(SchemaBuilder.int64(), "time.NanoTimestamp", TIME * 1_000_000 + 1),
                debezium(SchemaBuilder.string(), "time.ZonedTimestamp", "2025-01-21T08:30:15.000001Z"),
                debezium(SchemaBuilder.string(), "data.Uuid", "123e4567-e89b-42d3-a456-426614174000"),
                debezium(SchemaBuilder.string(), "data.Json", "{}"),
                new SchemaAndValue(SchemaBuilder.array(Schema.INT32_SCHEMA).build(), List.of(1, 2)),
                new SchemaAndValue(
                        SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.INT64_SCHEMA)
                                .build(),
                        Map.of("k", 1L)),
                new SchemaAndValue(KEY, fill(KEY, 9)),
                new SchemaAndValue(UNION, fill(UNION, null, "text")));
        SchemaBuilder schema = struct("Types");
        List<Object> values = new ArrayList<>(List.of(id));
        for (SchemaAndValue column : columns) {
            schema.field("c" + values.size(), column.schema());
            values.add(column.value());
        }
        return row(schema.build(), values.toArray());
    }

    private static SchemaAndValue debezium(SchemaBuilder type, String name, Object value) {
        return new SchemaAndValue(type.name("io.debezium." + name).build(), value);
    }

    private static Message change(String op, int id, String name) {
        Struct item = fill(ITEM, id, name);
        Struct source =
                fill(SOURCE, "postgresql", "shop", TIME, String.valueOf(op.equals("r")), "shop", "sales", "items");
        boolean delete = op.equals("d");
        return new Message(id, fill(ENVELOPE, delete ? item : null, delete ? null : item, source, op));
    }

    private static SchemaBuilder struct(String name) {
        return SchemaBuilder.struct().name(name).field("id", Schema.INT32_SCHEMA);
    }

    private static Struct fill(Schema schema, Object... values) {
        Struct struct = new Struct(schema);
        schema.fields().forEach(field -> struct.put(field, values[field.index()]));
        return struct;
    }
}
