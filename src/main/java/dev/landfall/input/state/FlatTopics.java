package dev.landfall.input.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.table.KafkaPartition;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a connector's stored state says of its flat topics, so that every task gives a tombstone the same table. This is
 * a view of the state's JSON, and edits it in place. Every edit may be made twice.
 *
 * <p>A table is the text of {@link SourceTable#stored}. A topic is named as it is after any transform.
 */
public final class FlatTopics {
    /** By topic: a table, or empty if the topic is not flat now. It is the only key that the first release reads. */
    private static final String HINTS = "flatTopics";

    private static final String DETAILS = "flatTopicDetails";
    private static final String TABLES = "tables";
    private static final String SHARDS = "routes";
    private static final String BYTES_ARE_TEXT = "keyBytesAreText";
    private static final String PARTITIONS = "partitions";
    private static final String GENERATION = "generation";
    private static final String ROWLESS_UNTIL = "rowlessUntil";
    private static final String ROWLESS_THROUGH = "rowlessThrough";
    private static final String SOLE_THROUGH = "soleThrough";
    private static final String LAST_DELETE = "lastDelete";

    /**
     * A delete that its tombstone may follow.
     *
     * @param next no other record lies between the delete and this offset
     * @param key a digest of its key
     */
    record Delete(long offset, long next, long key) {}

    private final ObjectNode state;

    public FlatTopics(ObjectNode state) {
        this.state = state;
    }

    /** Whether the topic has ever carried flat changes. */
    boolean isKnown(String topic) {
        return state.path(HINTS).has(topic);
    }

    /** Whether flat changes are what the topic last carried. */
    boolean isFlat(String topic) {
        return !state.path(HINTS).path(topic).asText().isEmpty();
    }

    void setFlat(String topic, String table) {
        if (!isFlat(topic)) {
            state.withObjectProperty(HINTS).put(topic, table);
        }
    }

    void setNotFlat(String topic) {
        if (isFlat(topic)) {
            setTables(topic, tables(topic));
            state.withObjectProperty(HINTS).put(topic, "");
        }
    }

    /** Some of the topic's tables, in the order in which they were stored: enough to show whether it has several. */
    List<String> tables(String topic) {
        Set<String> tables = new LinkedHashSet<>();
        details(topic).path(TABLES).forEach(table -> tables.add(table.asText()));
        if (isFlat(topic)) {
            tables.add(state.path(HINTS).path(topic).asText());
        }
        return List.copyOf(tables);
    }

    void setTables(String topic, List<String> tables) {
        tables.forEach(editDetails(topic).putArray(TABLES)::add);
    }

    /** The topic's tables, by the shard that their keys name. */
    Map<String, String> shards(String topic) {
        Map<String, String> shards = new LinkedHashMap<>();
        details(topic)
                .path(SHARDS)
                .properties()
                .forEach(shard -> shards.put(shard.getKey(), shard.getValue().asText()));
        return shards;
    }

    void putShard(String topic, String identifier, String table) {
        editDetails(topic).withObjectProperty(SHARDS).put(identifier, table);
    }

    /** Whether a key of bytes is the UTF-8 of a column of the value. Null if no row has shown it. */
    @Nullable
    Boolean keyBytesAreText(String topic) {
        JsonNode flag = details(topic).path(BYTES_ARE_TEXT);
        return flag.isBoolean() ? flag.asBoolean() : null;
    }

    void setKeyBytesAreText(String topic, boolean text) {
        editDetails(topic).put(BYTES_ARE_TEXT, text);
    }

    /** Tombstones below this offset came before any row, and go to the table that is named after the topic. */
    long rowlessUntil(String topic, KafkaPartition kafkaPartition) {
        return notes(topic, kafkaPartition).path(ROWLESS_UNTIL).asLong(0);
    }

    void setRowlessUntil(String topic, KafkaPartition kafkaPartition, long offset) {
        editNotes(topic, kafkaPartition).put(ROWLESS_UNTIL, offset);
    }

    /** The last tombstone that has gone to that table. {@link #rowlessUntil} never falls to it. */
    long rowlessThrough(String topic, KafkaPartition kafkaPartition) {
        return notes(topic, kafkaPartition).path(ROWLESS_THROUGH).asLong(-1);
    }

    /** Does nothing if a row before that offset has been stored meanwhile. */
    void raiseRowlessThrough(String topic, KafkaPartition kafkaPartition, long offset) {
        if (offset > rowlessThrough(topic, kafkaPartition) && offset < rowlessUntil(topic, kafkaPartition)) {
            editNotes(topic, kafkaPartition).put(ROWLESS_THROUGH, offset);
        }
    }

    /** What {@link #rowlessUntil} should be, given a row at this offset. */
    long rowlessUntilGiven(String topic, KafkaPartition kafkaPartition, long rowOffset) {
        return Math.min(
                rowlessUntil(topic, kafkaPartition), Math.max(rowOffset, rowlessThrough(topic, kafkaPartition) + 1));
    }

    /** Tombstones up to this offset were read while the topic had shown only its first table. */
    long soleThrough(String topic, KafkaPartition kafkaPartition) {
        return notes(topic, kafkaPartition).path(SOLE_THROUGH).asLong(-1);
    }

    void raiseSoleThrough(String topic, KafkaPartition kafkaPartition, long offset) {
        long highest = Math.max(offset, soleThrough(topic, kafkaPartition));
        editNotes(topic, kafkaPartition).put(SOLE_THROUGH, highest);
    }

    /** The delete right before the partition's committed offset, if there was one. */
    @Nullable
    Delete lastDelete(String topic, KafkaPartition kafkaPartition) {
        JsonNode delete = notes(topic, kafkaPartition).get(LAST_DELETE);
        return delete == null
                ? null
                : new Delete(
                        delete.path("offset").asLong(),
                        delete.path("next").asLong(),
                        delete.path("key").asLong());
    }

    void setLastDelete(String topic, KafkaPartition kafkaPartition, Delete delete) {
        editNotes(topic, kafkaPartition)
                .withObjectProperty(LAST_DELETE)
                .put("offset", delete.offset())
                .put("next", delete.next())
                .put("key", delete.key());
    }

    private JsonNode details(String topic) {
        return state.path(DETAILS).path(topic);
    }

    private ObjectNode editDetails(String topic) {
        return state.withObjectProperty(DETAILS).withObjectProperty(topic);
    }

    /** Offsets of another generation may be those of other records. */
    private JsonNode notes(String topic, KafkaPartition kafkaPartition) {
        JsonNode notes = details(topic).path(PARTITIONS).path(kafkaPartition.toString());
        return notes.path(GENERATION).asLong(-1) == kafkaPartition.generation() ? notes : MissingNode.getInstance();
    }

    private ObjectNode editNotes(String topic, KafkaPartition kafkaPartition) {
        ObjectNode notes =
                editDetails(topic).withObjectProperty(PARTITIONS).withObjectProperty(kafkaPartition.toString());
        if (notes.path(GENERATION).asLong(-1) != kafkaPartition.generation()) {
            notes.put(GENERATION, kafkaPartition.generation())
                    .remove(List.of(ROWLESS_UNTIL, ROWLESS_THROUGH, SOLE_THROUGH, LAST_DELETE));
        }
        return notes;
    }
}
