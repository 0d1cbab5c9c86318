package dev.landfall.table;

/**
 * Where a table's rows come from.
 *
 * @param endpoint Debezium's server name, or the topic
 * @param endpointType Debezium's connector, or {@code Kafka}
 * @param database what no other origin of the target table may differ in; empty if any may join it
 */
public record Origin(String endpoint, String endpointType, String database, TableName table) {}
