package dev.landfall.destination.landing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.commit.PendingBatch;
import dev.landfall.json.JsonTrees;
import dev.landfall.stage.FileGroup;
import dev.landfall.stage.StagedBatch;
import dev.landfall.stage.WrittenFile;
import dev.landfall.store.ObjectStore;
import dev.landfall.table.Field;
import dev.landfall.table.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What any task needs, beside the names in the ledger, to publish a staged batch. Each file's .dfm is kept as a draft, and
 * the parts that many files share are kept once, as a template.
 */
final class PublishPlan {
    /**
     * What the ledger's swap gave one file.
     *
     * @param name with no folder and no suffix
     * @param previous the data file before it in its series
     */
    record ReservedName(
            String name, int tableVersion, @Nullable String previous) {
        static ReservedName fromJson(JsonNode json) {
            return new ReservedName(
                    json.required("name").asText(),
                    (int) JsonTrees.number(json, "tableVersion"),
                    json.path("previous").textValue());
        }

        void writeTo(ObjectNode json) {
            json.put("name", name).put("tableVersion", tableVersion).put("previous", previous);
        }
    }

    record PlannedFile(
            String stagedKey, String dataKey, String sha256, String dfmKey, JsonNode json, ReservedName reserved) {}

    private final ObjectNode json;
    private final List<PlannedFile> files = new ArrayList<>();

    /** @throws IllegalArgumentException if the JSON is no plan of this batch */
    PublishPlan(ObjectNode json, PendingBatch batch) {
        this.json = json;
        JsonNode planned = json.required("files");
        if (planned.size() != batch.files().size()) {
            throw new IllegalArgumentException("it lists other files than the ledger does");
        }
        LandingLayout layout = LandingLayout.valueOf(json.required("layout").asText());
        for (int i = 0; i < planned.size(); i++) {
            JsonNode file = planned.get(i);
            ReservedName reserved = ReservedName.fromJson(batch.files().path(i));
            String folder = file.required("folder").asText();
            files.add(new PlannedFile(
                    StagedBatch.fileKey(batch.path(), i),
                    folder + reserved.name() + json.required("suffix").asText(),
                    file.required("sha256").asText(),
                    folder + layout.dfmName(reserved.name()),
                    file,
                    reserved));
        }
    }

    /** @param location the target's, as {@link ObjectStore#location} gives it */
    static void write(StagedBatch batch, LandingOptions options, String location, ObjectNode json) {
        record TemplateKey(FileSeries series, List<Field> columns, List<String> key, Origin origin) {}
        json.put("layout", options.layout().name())
                .put("suffix", options.format().suffix())
                .put("contentType", options.format().contentType());
        ArrayNode templates = json.putArray("templates");
        ArrayNode entries = json.putArray("files");
        Map<TemplateKey, Integer> templateIndexes = new HashMap<>();
        DfmWriter dfms = new DfmWriter(batch, options);
        for (WrittenFile file : batch.files()) {
            FileGroup group = file.group();
            long errorCount = entries.isEmpty() ? batch.refusedRecords() : 0;
            ObjectNode entry = entries.addObject()
                    .put("folder", group.folder())
                    .put("sha256", file.stored().sha256());
            if (options.dfm().enabled()) {
                int template = templateIndexes.computeIfAbsent(
                        new TemplateKey(
                                FileSeries.of(group.role()),
                                DfmWriter.declaredColumns(file),
                                group.schema().key(),
                                group.origin()),
                        unused -> templates.add(dfms.template(file)).size() - 1);
                String folderPath = location + "/"
                        + group.folder().substring(0, group.folder().length() - 1);
                entry.put("template", template).set("dfm", dfms.draft(file, folderPath, errorCount));
            }
        }
    }

    List<PlannedFile> files() {
        return files;
    }

    ObjectStore.Attributes dataAttributes() {
        return new ObjectStore.Attributes(json.path("contentType").asText(), true);
    }

    /** The same bytes whoever asks, or null if the batch has no .dfm files. */
    byte @Nullable [] dfm(PlannedFile file) {
        if (!file.json().has("dfm")) {
            return null;
        }
        JsonNode template =
                json.path("templates").path(file.json().path("template").asInt());
        return DfmWriter.complete(
                template.deepCopy(),
                file.json().path("dfm").deepCopy(),
                json.path("suffix").asText(),
                file.reserved());
    }
}
