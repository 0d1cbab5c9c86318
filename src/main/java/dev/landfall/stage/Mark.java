package dev.landfall.stage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.commit.StateJson;
import dev.landfall.spool.Batch;

/**
 * How far one Kafka partition has landed in one table. Its position, (generation, offset), never falls.
 *
 * @param timestamp the Kafka timestamp at the position
 * @param changeMillis the time in the last {@code change_seq}
 * @param deletedKey a digest of the key that the last record deleted, else 0
 * @param tableVersion the version of the last row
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
    static Mark start(long generation) {
        return new Mark(generation, -1, Batch.NO_TIME, Batch.NO_TIME, Batch.NO_TIME, 0, 0);
    }

    public static Mark fromJson(JsonNode json) {
        return new Mark(
                StateJson.number(json, "generation"),
                StateJson.number(json, "offset"),
                json.path("timestamp").asLong(Batch.NO_TIME),
                json.path("newestTimestamp").asLong(Batch.NO_TIME),
                json.path("changeMillis").asLong(Batch.NO_TIME),
                json.path("deletedKey").asLong(),
                json.path("tableVersion").asInt());
    }

    public Mark withTableVersion(int version) {
        return new Mark(generation, offset, timestamp, newestTimestamp, changeMillis, deletedKey, version);
    }

    public void writeTo(ObjectNode json) {
        json.put("generation", generation).put("offset", offset).put("tableVersion", tableVersion);
        putUnless(json, "timestamp", timestamp, Batch.NO_TIME);
        putUnless(json, "newestTimestamp", newestTimestamp, Batch.NO_TIME);
        putUnless(json, "changeMillis", changeMillis, Batch.NO_TIME);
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
