package dev.landfall.input;

import dev.landfall.table.TableName;

/**
 * The names that a record gives for its table. Those it lacks are empty.
 *
 * @param server Debezium's {@code source.name}
 * @param record the value's record name
 * @param flat whether they come from a flat change, whose target has no schema unless the settings give one
 */
record SourceTable(
        String topic,
        String connector,
        String server,
        String db,
        String schema,
        String table,
        String record,
        boolean flat) {

    static SourceTable ofTopic(String topic, String record) {
        return new SourceTable(topic, "", "", "", "", topic, record, false);
    }

    static SourceTable ofFlat(String topic, String db, String schema, String table, String record) {
        return new SourceTable(topic, "", "", db, schema, table, record, true);
    }

    TableName name() {
        return new TableName(schema, table);
    }

    /** What tells it from other tables that would have the same target, or empty if the record does not say. */
    String database() {
        String database = flat ? db + "/" + schema : server + "/" + db;
        return database.equals("/") ? "" : database;
    }
}
