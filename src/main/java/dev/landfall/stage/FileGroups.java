package dev.landfall.stage;

import dev.landfall.destination.landing.TableVersions;
import dev.landfall.row.RowShape;
import dev.landfall.spool.Batch;
import dev.landfall.spool.SpooledRow;
import dev.landfall.stage.schema.FileSchemas;
import dev.landfall.stage.schema.InferredSchema;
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
 * Sorts the rows of one walk into groups, each of one structure and one folder. Groups are numbered, and their files
 * named, in order of first sight.
 *
 * <p>In a change stream a row never joins a group before that of the previous row from its partition and source table,
 * so files in name order replay each key in order.
 */
public final class FileGroups {

    /** @param origin that of the first row */
    public record Group(int index, boolean changes, String partition, TableSchema structure, Origin origin) {}

    private record Folder(boolean changes, String partition) {}

    /** @param origin null for the rows of all origins */
    private record Stream(
            Folder folder, int source, @Nullable Origin origin) {}

    private final Batch batch;
    private final FileSchemas structures;
    private final List<Group> groups = new ArrayList<>();
    private final Map<Folder, List<Group>> groupsOfFolder = new HashMap<>();
    private final Map<Stream, Group> groupOfStream = new HashMap<>();
    private final Set<TableSchema> structuresInUse = new HashSet<>();
    private final int[] lastSlotOfSource;
    private final @Nullable Group[] lastGroupOfSource;

    FileGroups(Batch batch, TableVersions versions, InferredSchema inferred) {
        this.batch = batch;
        this.structures = new FileSchemas(batch, versions, inferred);
        this.lastSlotOfSource = new int[batch.sources().size()];
        this.lastGroupOfSource = new Group[batch.sources().size()];
        Arrays.fill(lastSlotOfSource, -1);
    }

    List<Group> all() {
        return groups;
    }

    Group of(SpooledRow row) {
        Group group = lastGroupOfSource[row.source()];
        if (group == null || lastSlotOfSource[row.source()] != row.slot()) {
            group = find(row, group);
            boolean borrowed = row.shape().form() == RowShape.Form.KEY_ONLY
                    || !group.structure().equals(structures.own(row.shape()));
            lastSlotOfSource[row.source()] = borrowed ? -1 : row.slot();
            lastGroupOfSource[row.source()] = group;
        }
        return group;
    }

    private Group find(SpooledRow row, @Nullable Group previous) {
        Batch.Slot slot = batch.slots().get(row.slot());
        RowShape shape = slot.shape();
        Folder folder = new Folder(shape.role() == RowShape.Role.CHANGE, slot.partition());
        Stream all = new Stream(folder, row.source(), null);
        Stream stream = shape.role() == RowShape.Role.PLAIN ? null : new Stream(folder, row.source(), shape.origin());
        if (shape.form() == RowShape.Form.KEY_ONLY && !groupOfStream.containsKey(stream)) {
            // A tombstone's origin is the stored one, which may differ from that of its row.
            stream = all;
        }
        Group current = stream == null ? null : groupOfStream.get(stream);
        List<Group> candidates = groupsOfFolder.computeIfAbsent(folder, unused -> new ArrayList<>(1));
        TableSchema structure = structureOf(row, current, previous);
        Group found = null;
        for (int i = candidates.size() - 1; i >= 0; i--) {
            Group candidate = candidates.get(i);
            if (current != null && candidate.index() < current.index()) {
                break;
            }
            found = candidate.structure().equals(structure) ? candidate : found;
        }
        if (found == null) {
            found = new Group(groups.size(), folder.changes(), folder.partition(), structure, shape.origin());
            groups.add(found);
            structuresInUse.add(structure);
            candidates.add(found);
        }
        if (stream != null) {
            groupOfStream.put(stream, found);
            groupOfStream.merge(all, found, (a, b) -> a.index() > b.index() ? a : b);
        }
        return found;
    }

    private TableSchema structureOf(SpooledRow row, @Nullable Group ofStream, @Nullable Group ofPartition) {
        if (!row.isPartial()) {
            return structures.own(row.shape());
        }
        List<TableSchema> near = new ArrayList<>(2);
        for (Group group : Arrays.asList(ofStream, ofPartition)) {
            if (group != null) {
                near.add(group.structure());
            }
        }
        if (row.shape().form() == RowShape.Form.KEY_ONLY) {
            return structures.forKeyOnly(row, near);
        }
        TableSchema own = structures.own(row.shape());
        return structuresInUse.contains(own) ? own : structures.forPartial(row, near);
    }
}
