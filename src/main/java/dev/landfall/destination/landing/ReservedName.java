package dev.landfall.destination.landing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.json.JsonTrees;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger's swap gave one file.
 *
 * @param loadFolder that of its load, ending in a slash; empty unless the layout has such folders
 * @param name with no folder and no suffix
 * @param previous the data file before it in its series
 * @param written null if release 3f0f658 reserved the name. The times in the file's draft then stand
 */
record ReservedName(
        String loadFolder,
        String name,
        int tableVersion,
        @Nullable String previous,
        @Nullable WriteTimes written) {
    /** When the .dfm says that its file was written. */
    record WriteTimes(long startMillis, long endMillis) {}

    static ReservedName fromJson(JsonNode json) {
        return new ReservedName(
                json.path("load").asText(),
                json.required("name").asText(),
                (int) JsonTrees.number(json, "tableVersion"),
                json.path("previous").textValue(),
                json.has("start")
                        ? new WriteTimes(JsonTrees.number(json, "start"), JsonTrees.number(json, "end"))
                        : null);
    }

    void writeTo(ObjectNode json) {
        json.put("name", name).put("tableVersion", tableVersion).put("previous", previous);
        if (!loadFolder.isEmpty()) {
            json.put("load", loadFolder);
        }
        if (written != null) {
            json.put("start", written.startMillis()).put("end", written.endMillis());
        }
    }
}
