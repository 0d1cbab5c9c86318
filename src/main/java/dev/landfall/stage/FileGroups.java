package dev.landfall.stage;

import dev.landfall.row.RowShape;
import dev.landfall.spool.Batch;
import dev.landfall.spool.SpooledRow;
import dev.landfall.stage.schema.FileSchemas;
import dev.landfall.table.Origin;
import dev.landfall.table.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the rows of one pass over a batch into groups.
 *
 * <p>A loader reads files in name order, and must see each key's changes in order.
 * So a change never joins a group that is earlier than that of the
 * previous change from its Kafka partition and source table. Schemas A, B, A make three groups, and not two.
 */
final class FileGroups {
    /** The changes that one source table sends to one folder, or that all do if {@code origin} is null. */
    private record ChangeStream(String folder, @Nullable Origin origin) {}

    private final Batch batch;
    private final FileSchemas schemas;
    private final List<String> folderOfSlot;
    private final List<FileGroup> groups = new ArrayList<>();
    private final Map<String, List<FileGroup>> groupsOfFolder = new HashMap<>();
    /** For each stream, by Kafka partition: the latest group that one of its changes joined. */
    private final Map<ChangeStream, @Nullable FileGroup[]> latestGroups = new HashMap<>();

    private final Set<TableSchema> schemasInUse = new HashSet<>();

    /** By Kafka partition: the group of its last row. */
    private final @Nullable FileGroup[] lastGroup;

    /** By Kafka partition: the slot whose rows are sure to join that group, or -1. Saves 140 ns a change in PipelineBenchmark. */
    private final int[] lastSlot;

    FileGroups(Batch batch, FileSchemas schemas, FilePlan plan) {
        this.batch = batch;
        this.schemas = schemas;
        folderOfSlot = batch.slots().stream()
                .map(slot -> plan.folder(slot.shape().role(), slot.partition()))
                .toList();
        lastGroup = new FileGroup[batch.kafkaPartitions().size()];
        lastSlot = new int[lastGroup.length];
    }

    List<FileGroup> all() {
        return groups;
    }

    FileGroup of(SpooledRow row) {
        int kafkaPartition = row.kafkaPartitionIndex();
        FileGroup group = lastGroup[kafkaPartition];
        if (group == null || lastSlot[kafkaPartition] != row.slot()) {
            group = find(row, group);
            boolean borrowed = row.shape().isKeyOnly() || !group.schema().equals(schemas.own(row.shape()));
            lastSlot[kafkaPartition] = borrowed ? -1 : row.slot();
            lastGroup[kafkaPartition] = group;
        }
        return group;
    }

    private FileGroup find(SpooledRow row, @Nullable FileGroup previous) {
        RowShape shape = row.shape();
        String folder = folderOfSlot.get(row.slot());
        int kafkaPartition = row.kafkaPartitionIndex();
        @Nullable FileGroup @Nullable [] ofAll = null;
        @Nullable FileGroup @Nullable [] ofStream = null;
        if (shape.role() != RowShape.Role.PLAIN) {
            ofAll = latestGroups(folder, null);
            ofStream = latestGroups(folder, shape.origin());
            if (shape.isKeyOnly() && ofStream[kafkaPartition] == null) {
                // A tombstone's origin comes from stored state and may not equal its row's. It follows the last change.
                ofStream = ofAll;
            }
        }
        FileGroup current = ofStream == null ? null : ofStream[kafkaPartition];
        TableSchema schema = schemaOf(row, current, previous);
        List<FileGroup> candidates = groupsOfFolder.computeIfAbsent(folder, unused -> new ArrayList<>(1));
        FileGroup found = null;
        for (int i = candidates.size() - 1; i >= 0; i--) {
            FileGroup candidate = candidates.get(i);
            if (current != null && candidate.index() < current.index()) {
                break;
            }
            found = candidate.schema().equals(schema) ? candidate : found;
        }
        if (found == null) {
            found = new FileGroup(
                    groups.size(),
                    folder,
                    schema,
                    shape.role(),
                    batch.slots().get(row.slot()).partition(),
                    shape.origin());
            groups.add(found);
            schemasInUse.add(schema);
            candidates.add(found);
        }
        if (ofAll != null && ofStream != null) {
            ofStream[kafkaPartition] = found;
            FileGroup latest = ofAll[kafkaPartition];
            ofAll[kafkaPartition] = latest != null && latest.index() > found.index() ? latest : found;
        }
        return found;
    }

    private @Nullable FileGroup[] latestGroups(String folder, @Nullable Origin origin) {
        return latestGroups.computeIfAbsent(
                new ChangeStream(folder, origin), unused -> new FileGroup[lastGroup.length]);
    }

    private TableSchema schemaOf(SpooledRow row, @Nullable FileGroup ofStream, @Nullable FileGroup ofKafkaPartition) {
        if (!row.isPartial()) {
            return schemas.own(row.shape());
        }
        List<TableSchema> near = new ArrayList<>(2);
        for (FileGroup group : Arrays.asList(ofStream, ofKafkaPartition)) {
            if (group != null) {
                near.add(group.schema());
            }
        }
        if (row.shape().isKeyOnly()) {
            return schemas.forKeyOnly(row, near);
        }
        TableSchema own = schemas.own(row.shape());
        return schemasInUse.contains(own) ? own : schemas.forPartial(row, near);
    }
}
