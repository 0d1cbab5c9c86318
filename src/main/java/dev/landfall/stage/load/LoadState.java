package dev.landfall.stage.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.json.JsonTrees;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a table stands in its newest load.
 *
 * @param source null if the table has no load yet
 * @param snapshot the log position of the load's snapshot or truncate; empty if there is none
 * @param firstRowMarked whether the load began with a row that was marked as its snapshot's first
 * @param sequenceMillis the time in the last change's sequence number
 * @param sequenceOffset the offset in it
 */
public record LoadState(
        @Nullable LoadSource source,
        Phase phase,
        String snapshot,
        boolean firstRowMarked,
        long sequenceMillis,
        long sequenceOffset) {
    /** The names are part of the stored format. */
    public enum Phase {
        NO_LOAD,
        /** Plain records, which are one endless load. */
        PLAIN,
        /** A snapshot's rows are coming. */
        LOADING,
        /** The last row was marked as its snapshot's last. */
        LOADED,
        /** The load is one row that was marked as the last. Such a snapshot has no row that is marked as its first. */
        LOADED_ONE_ROW,
        CHANGING
    }

    public static final LoadState NO_LOAD = new LoadState(null, Phase.NO_LOAD, "", false, -1, -1);

    /** @throws IllegalArgumentException if it is damaged */
    public static LoadState fromJson(JsonNode json) {
        return new LoadState(
                LoadSource.fromJson(json.required("source")),
                Phase.valueOf(json.required("phase").asText()),
                json.required("snapshot").asText(),
                json.required("firstRowMarked").asBoolean(),
                JsonTrees.number(json, "sequenceMillis"),
                JsonTrees.number(json, "sequenceOffset"));
    }

    public void writeTo(ObjectNode json) {
        Objects.requireNonNull(source).writeTo(json.withObjectProperty("source"));
        json.put("phase", phase.name())
                .put("snapshot", snapshot)
                .put("firstRowMarked", firstRowMarked)
                .put("sequenceMillis", sequenceMillis)
                .put("sequenceOffset", sequenceOffset);
    }
}
