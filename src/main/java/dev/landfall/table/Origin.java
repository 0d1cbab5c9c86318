package dev.landfall.table;

/**
 * Where a table's rows come from.
 *
 * @param endpoint Debezium's server name, or the topic
 * @param endpointType Debezium's connector, or {@link #KAFKA}
 * @param database what no other origin of the target table may differ in; empty if any may join it
 * @param source all that the records say of their source table, as a path such as {@code shop/main/sales.orders}
 */
public record Origin(String endpoint, String endpointType, String database, TableName table, String source) {
    /** The type of an origin whose records name no connector. */
    public static final String KAFKA = "Kafka";
}
