package dev.landfall.stage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.json.JsonTrees;
import dev.landfall.table.Timestamps;

/**
 * How far one Kafka partition is committed in one table. Its position, (generation, offset), never falls.
 *
 * @param timestamp the Kafka timestamp at the position
 * @param newestTimestamp the highest Kafka timestamp so far, by which a re-created topic is noticed
 * @param changeMillis the latest commit time of the partition's changes so far. Unlike a commit time, it never falls
 * @param deletedKey a digest of the key that the last record deleted, else 0
 * @param tableVersion the destination's number for the schema of the last row
 */
public record Mark(
        long generation,
        long offset,
        long timestamp,
        long newestTimestamp,
        long changeMillis,
        long deletedKey,
        int tableVersion) {

    /** Before the first record of a generation. */
    public static Mark start(long generation) {
        return new Mark(generation, -1, Timestamps.NONE, Timestamps.NONE, Timestamps.NONE, 0, 0);
    }

    public static Mark fromJson(JsonNode json) {
        return new Mark(
                JsonTrees.number(json, "generation"),
                JsonTrees.number(json, "offset"),
                json.path("timestamp").asLong(Timestamps.NONE),
                json.path("newestTimestamp").asLong(Timestamps.NONE),
                json.path("changeMillis").asLong(Timestamps.NONE),
                json.path("deletedKey").asLong(),
                json.path("tableVersion").asInt());
    }

    public Mark withTableVersion(int version) {
        return new Mark(generation, offset, timestamp, newestTimestamp, changeMillis, deletedKey, version);
    }

    public void writeTo(ObjectNode json) {
        json.put("generation", generation).put("offset", offset).put("tableVersion", tableVersion);
        putUnless(json, "timestamp", timestamp, Timestamps.NONE);
        putUnless(json, "newestTimestamp", newestTimestamp, Timestamps.NONE);
        putUnless(json, "changeMillis", changeMillis, Timestamps.NONE);
        putUnless(json, "deletedKey", deletedKey, 0);
    }

    private static void putUnless(ObjectNode json, String key, long value, long absent) {
        if (value == absent) {
            json.remove(key);
        } else {
            json.put(key, value);
        }
    }
}
