package dev.landfall.commit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.store.RetryingStore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A committed batch that may not be published yet.
 *
 * @param path its staging folder, ending in a slash
 * @param files in the order of its manifest
 */
public record PendingBatch(String path, List<File> files) {

    /**
     * @param name with no folder and no suffix
     * @param previous the table folder's previous data file
     */
    public record File(
            String name, int tableVersion, @Nullable String previous) {}

    static PendingBatch fromJson(JsonNode json) {
        List<File> files = new ArrayList<>();
        for (JsonNode file : json.required("files")) {
            files.add(new File(
                    file.required("name").asText(),
                    (int) StateJson.number(file, "tableVersion"),
                    file.path("previous").textValue()));
        }
        String path = json.required("path").asText();
        if (!path.startsWith(RetryingStore.STAGING)) {
            throw new IllegalArgumentException("a pending batch lies outside " + RetryingStore.STAGING);
        }
        return new PendingBatch(path, files);
    }

    void writeTo(ObjectNode json) {
        ArrayNode list = json.put("path", path).putArray("files");
        for (File file : files) {
            list.addObject()
                    .put("name", file.name())
                    .put("tableVersion", file.tableVersion())
                    .put("previous", file.previous());
        }
    }
}
