package dev.landfall.input;

import dev.landfall.table.TableName;

/**
 * The names that a record gives for its table. Those it lacks are empty.
 *
 * @param server Debezium's {@code source.name}
 * @param record the value's record name
 */
record SourceTable(
        String topic, String connector, String server, String db, String schema, String table, String record) {

    static SourceTable ofTopic(String topic, String record) {
        return new SourceTable(topic, "", "", "", "", topic, record);
    }

    SourceTable withTable(String other) {
        return new SourceTable(topic, connector, server, db, schema, other, record);
    }

    TableName name() {
        return new TableName(schema, table);
    }
}
