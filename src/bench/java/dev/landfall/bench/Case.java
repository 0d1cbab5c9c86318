package dev.landfall.bench;

import java.util.List;

/**
 * One row of the benchmark's table.
 *
 * @param payload our converter's {@code payload.format}
 */
record Case(String name, Sink sink, Workload workload, String format, String payload, int tasks) {

    enum Sink {
        FLOOR,
        PEER,
        LANDFALL
    }

    static final List<Case> ALL = List.of(
            new Case("peer", Sink.PEER, Workload.ORDERS, "parquet", "", 1),
            new Case("floor", Sink.FLOOR, Workload.ORDERS, "", "", 1),
            ours("parquet-fast", Workload.ORDERS, "parquet", "avro", 1),
            ours("parquet-default", Workload.ORDERS, "parquet", "struct", 1),
            ours("csv-fast", Workload.ORDERS, "csv", "avro", 1),
            ours("json-fast", Workload.ORDERS, "json", "avro", 1),
            ours("1000-tables", Workload.TABLES, "parquet", "avro", 1),
            ours("ten-times", Workload.TEN_TIMES, "parquet", "avro", 1),
            ours("two-tasks", Workload.ORDERS, "parquet", "avro", 2),
            ours("changes-fast", Workload.CHANGES, "parquet", "avro", 1),
            ours("200-columns", Workload.WIDE, "parquet", "avro", 1),
            ours("changes-default", Workload.CHANGES, "parquet", "struct", 1),
            ours("csv-default", Workload.ORDERS, "csv", "struct", 1),
            ours("json-default", Workload.ORDERS, "json", "struct", 1));

    private static Case ours(String name, Workload workload, String format, String payload, int tasks) {
        return new Case(name, Sink.LANDFALL, workload, format, payload, tasks);
    }
}
