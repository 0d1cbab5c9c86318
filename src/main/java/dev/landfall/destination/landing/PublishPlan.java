package dev.landfall.destination.landing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.commit.Destination;
import dev.landfall.commit.PendingBatch;
import dev.landfall.json.JsonTrees;
import dev.landfall.json.PackedColumns;
import dev.landfall.stage.FileGroup;
import dev.landfall.stage.StagedBatch;
import dev.landfall.stage.WrittenFile;
import dev.landfall.store.ObjectStore;
import dev.landfall.store.RetryingStore;
import dev.landfall.table.Field;
import dev.landfall.table.Origin;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What any task needs, beside the names in the ledger, to publish a staged batch: it copies each file to its name, and then
 * writes its .dfm. Each file's .dfm is kept as a draft, and the parts that many files share are kept once, as a template.
 *
 * <p>The drafts repeat the write times that the ledger has. Release 3f0f658 takes them from there, and must publish the same bytes.
 */
final class PublishPlan implements Destination.Publication {
    private static final ObjectStore.Attributes DFM = new ObjectStore.Attributes("application/json", true);

    /** A finished .dfm is in memory as a tree, as indented text and in its request. */
    private static final int COPIES_OF_COLUMNS = 6;

    private static final int FILE_BYTES = 32 << 10;
    private static final int SOURCE_BYTES = 1 << 10;

    private final RetryingStore target;
    private final PendingBatch batch;
    private final LandingLayout layout;
    private final String suffix;
    private final ObjectStore.Attributes dataAttributes;
    private final JsonNode templates;

    /** @throws IllegalArgumentException if the head is not that of a landing's plan */
    PublishPlan(RetryingStore target, PendingBatch batch, ObjectNode head) {
        this.target = target;
        this.batch = batch;
        layout = LandingLayout.valueOf(head.required("layout").asText());
        suffix = head.required("suffix").asText();
        dataAttributes = new ObjectStore.Attributes(head.path("contentType").asText(), true);
        templates = head.path("templates");
    }

    /**
     * @param names see {@link Destination.Reservation#files}
     * @param location the target's, as {@link ObjectStore#location} gives it
     */
    static Destination.PlanDraft draft(StagedBatch batch, JsonNode names, LandingOptions options, String location) {
        record TemplateKey(FileSeries series, List<Field> columns, List<String> key, Origin origin) {}

        ObjectNode head = JsonTrees.object()
                .put("layout", options.layout().name())
                .put("suffix", options.format().suffix())
                .put("contentType", options.format().contentType());
        ArrayNode templates = head.putArray("templates");
        Map<TemplateKey, Integer> templateIndexes = new HashMap<>();
        DfmWriter dfms = new DfmWriter(batch, options);
        int[] templateOfFile = new int[options.dfm().enabled() ? batch.files().size() : 0];
        for (int index = 0; index < templateOfFile.length; index++) {
            WrittenFile file = batch.files().get(index);
            FileGroup group = file.group();
            templateOfFile[index] = templateIndexes.computeIfAbsent(
                    new TemplateKey(
                            FileSeries.of(group.role()),
                            DfmWriter.declaredColumns(file),
                            group.schema().key(),
                            group.origin()),
                    unused -> templates.add(dfms.template(file)).size() - 1);
        }
        int formatVersion = options.layout() == LandingLayout.SNAPSHOTS ? 2 : 1;
        return new Destination.PlanDraft(formatVersion, head, index -> {
            WrittenFile file = batch.files().get(index);
            String folder = file.group().folder();
            ObjectNode entry = JsonTrees.object()
                    .put("folder", folder)
                    .put("sha256", file.stored().sha256());
            if (options.dfm().enabled()) {
                String folderPath = location + "/" + folder.substring(0, folder.length() - 1);
                entry.put("template", templateOfFile[index])
                        .set("dfm", dfms.draft(index, folderPath, ReservedName.fromJson(names.path(index))));
            }
            return entry;
        });
    }

    @Override
    public boolean isOrdered() {
        return layout.isOrdered();
    }

    /** A staged file that is gone has been copied, since nothing else deletes it while its batch is pending. */
    @Override
    public Destination.FileStep step(int index, JsonNode entry) {
        ReservedName reserved = ReservedName.fromJson(batch.files().path(index));
        String stagedKey = StagedBatch.fileKey(batch.path(), index);
        String folder = entry.required("folder").asText() + reserved.loadFolder();
        String sha256 = entry.required("sha256").asText();
        JsonNode draft = entry.path("dfm");
        JsonNode template = templates.path(entry.path("template").asInt());
        if (!draft.isMissingNode() && !(draft.isObject() && template.isObject())) {
            throw new IllegalArgumentException("a file's .dfm has no draft or no template");
        }
        long bytes = FILE_BYTES
                + (long) COPIES_OF_COLUMNS * PackedColumns.textBytes(template.path("dataInfo"))
                + (long) SOURCE_BYTES * draft.at("/landfallInfo/sources").size();
        return new Destination.FileStep(bytes, () -> {
            target.copyOnce(stagedKey, folder + reserved.name() + suffix, sha256, dataAttributes);
            target.delete(stagedKey);
            if (!draft.isMissingNode()) {
                byte[] dfm = DfmWriter.complete(template.deepCopy(), (ObjectNode) draft, suffix, reserved);
                target.createOnce(folder + layout.dfmName(reserved.name()), dfm, DFM);
            }
        });
    }
}
