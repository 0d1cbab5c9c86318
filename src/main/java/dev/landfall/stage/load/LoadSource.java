package dev.landfall.stage.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.base.DeliveryException;
import dev.landfall.json.JsonTrees;
import dev.landfall.row.RowShape;
import dev.landfall.spool.SpooledRow;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.Origin;
import dev.landfall.table.TableName;
import org.jspecify.annotations.Nullable;

/**
 * The one stream of records that a table's loads come from. Only a single stream has the single order that loads need.
 *
 * @param table see {@link Origin#path}; empty while only tombstones have come, since they name no table
 * @param plain whether its records are no change stream. Those need no order, so any partition may join them
 */
public record LoadSource(String connector, KafkaPartition partition, String table, boolean plain) {
    private static final String AFTERWARDS =
            " Nothing is lost. Once the table has one source, reset the connector's offsets"
                    + " to let it take the place of the first.";

    static LoadSource of(String connector, SpooledRow row) {
        RowShape shape = row.shape();
        return new LoadSource(
                connector,
                row.kafkaPartition(),
                shape.isKeyOnly() ? "" : shape.origin().path(),
                shape.role() == RowShape.Role.PLAIN);
    }

    /**
     * The table's source once it has taken a row of {@code next}. Another source may replace this one only where an
     * operator meant it: after the offsets were altered, or when a renamed connector reads the same stream.
     *
     * @param firstBatch whether nothing of {@code next} has landed in the table, in its generation
     * @throws DeliveryException if the table would have two sources
     */
    LoadSource joinedBy(LoadSource next, boolean firstBatch, TableName target) {
        if (plain && next.plain) {
            return this;
        }
        if (firstBatch && next.partition.generation() > partition.generation()) {
            return next;
        }
        String conflict = conflictWith(next, firstBatch);
        if (conflict != null) {
            throw new DeliveryException(
                    "Table " + target + " has layout=snapshots, which needs one order of rows, but " + conflict);
        }
        return table.length() > next.table.length()
                ? new LoadSource(next.connector, next.partition, table, false)
                : next;
    }

    private @Nullable String conflictWith(LoadSource next, boolean firstBatch) {
        if (plain != next.plain) {
            return "it gets both plain records and changes, from " + partition + " and " + next.partition
                    + ". Set input to what the topic carries, keep the two apart with table.name, or use layout=landing."
                    + AFTERWARDS;
        }
        if (!table.isEmpty() && !next.table.isEmpty() && !Origin.isSameSource(table, next.table)) {
            return "it merges two source tables: " + table + " and " + next.table
                    + ". Keep them apart with table.schema, table.name or table.renames, or use layout=landing."
                    + AFTERWARDS;
        }
        if (!isSamePartition(next)) {
            return "its changes come from two Kafka partitions: " + partition + " and " + next.partition
                    + ". Give each table a topic of one partition, or use layout=landing." + AFTERWARDS;
        }
        if (!connector.equals(next.connector) && !firstBatch) {
            return "two connectors land it: " + connector + " and " + next.connector
                    + ". Delete one, or give it another target.url.";
        }
        return null;
    }

    boolean isSamePartition(LoadSource other) {
        return partition.topic().equals(other.partition.topic())
                && partition.partition() == other.partition.partition();
    }

    static LoadSource fromJson(JsonNode json) {
        return new LoadSource(
                json.required("connector").asText(),
                new KafkaPartition(
                        json.required("topic").asText(),
                        (int) JsonTrees.number(json, "partition"),
                        JsonTrees.number(json, "generation")),
                json.required("table").asText(),
                json.required("plain").asBoolean());
    }

    void writeTo(ObjectNode json) {
        json.put("connector", connector)
                .put("topic", partition.topic())
                .put("partition", partition.partition())
                .put("generation", partition.generation())
                .put("table", table)
                .put("plain", plain);
    }
}
