package dev.landfall.destination.landing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.commit.PendingBatch;
import dev.landfall.commit.StateJson;
import dev.landfall.spool.Batch;
import dev.landfall.stage.FileGroups;
import dev.landfall.stage.WrittenFile;
import dev.landfall.store.ObjectStore;
import dev.landfall.table.Field;
import dev.landfall.table.Origin;
import dev.landfall.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What any task needs, beside the ledger's pending entry, to publish a staged batch, whatever its own settings. The
 * parts of a .dfm that many files share are stored once, as a template.
 */
public final class PublishPlan {
    public static final String NAME = "manifest";
    public static final ObjectStore.Attributes ATTRIBUTES =
            new ObjectStore.Attributes("application/octet-stream", false);

    /** One file to publish. */
    public record Entry(
            String stagedKey, String dataKey, String sha256, String dfmKey, JsonNode json, PendingBatch.File given) {}

    private final ObjectNode json;
    private final List<Entry> entries = new ArrayList<>();

    /** @throws IllegalArgumentException if the JSON is no manifest of this batch */
    public PublishPlan(ObjectNode json, PendingBatch batch) {
        this.json = json;
        JsonNode files = json.required("files");
        if (files.size() != batch.files().size()) {
            throw new IllegalArgumentException("it lists other files than the ledger does");
        }
        LandingLayout layout = LandingLayout.valueOf(json.required("layout").asText());
        for (int i = 0; i < files.size(); i++) {
            JsonNode file = files.get(i);
            PendingBatch.File given = batch.files().get(i);
            String folder = file.required("folder").asText();
            entries.add(new Entry(
                    batch.path() + stagedName(i),
                    folder + given.name() + json.required("suffix").asText(),
                    file.required("sha256").asText(),
                    folder + layout.dfmName(given.name()),
                    file,
                    given));
        }
    }

    public static String stagedName(int index) {
        return "part" + index;
    }

    public static String tableFolder(TableName table, boolean changes) {
        return table.folder() + (changes ? TableName.CHANGES_SUFFIX : "");
    }

    public static byte[] of(
            Batch batch, List<WrittenFile> files, String token, LandingOptions options, String location) {
        record TemplateKey(boolean changes, List<Field> columns, List<String> key, Origin origin) {}
        ObjectNode json = StateJson.create()
                .put("layout", options.layout().name())
                .put("suffix", options.format().suffix())
                .put("contentType", options.format().contentType());
        ArrayNode templates = json.putArray("templates");
        ArrayNode entries = json.putArray("files");
        Map<TemplateKey, Integer> templateIndexes = new HashMap<>();
        DfmWriter dfms = new DfmWriter(batch, token, options);
        for (WrittenFile file : files) {
            FileGroups.Group group = file.group;
            String folder = tableFolder(batch.table(), group.changes()) + "/" + group.partition();
            long errorCount = entries.isEmpty() ? batch.errorCount() : 0;
            ObjectNode entry = entries.addObject().put("folder", folder).put("sha256", file.stored.sha256());
            if (options.dfm().enabled()) {
                int template = templateIndexes.computeIfAbsent(
                        new TemplateKey(
                                group.changes(),
                                file.declaredColumns(),
                                group.structure().key(),
                                group.origin()),
                        unused -> templates.add(dfms.template(file)).size() - 1);
                String folderPath = location + "/" + folder.substring(0, folder.length() - 1);
                entry.put("template", template).set("dfm", dfms.draft(file, folderPath, errorCount));
            }
        }
        return StateJson.bytes(json);
    }

    public List<Entry> entries() {
        return entries;
    }

    public ObjectStore.Attributes dataAttributes() {
        return new ObjectStore.Attributes(json.path("contentType").asText(), true);
    }

    /** The same bytes whoever asks, or null if the batch has no .dfm files. */
    public byte @Nullable [] dfm(Entry entry) {
        if (!entry.json().has("dfm")) {
            return null;
        }
        JsonNode template =
                json.path("templates").path(entry.json().path("template").asInt());
        return DfmWriter.complete(
                template.deepCopy(),
                entry.json().path("dfm").deepCopy(),
                json.path("suffix").asText(),
                entry.given());
    }
}
