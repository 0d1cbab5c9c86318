package dev.landfall.commit;

import dev.landfall.table.Batch;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.Kind;
import dev.landfall.table.Origin;
import dev.landfall.table.Shape;
import dev.landfall.table.SpooledRow;
import dev.landfall.table.Structure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the rows of one walk into groups, each of one structure and one folder. Groups are numbered, and their files
 * named, in order of first sight.
 *
 * <p>In a change stream a row never joins a group before that of the previous row from its partition and source table,
 * so files in name order replay each key in order.
 */
final class FileGroups {
    /** Stands in when a table's records have had no value yet, since a file needs a column. */
    private static final Structure NO_COLUMNS =
            new Structure(List.of(new Field("value", ColumnType.of(Kind.JSON).orNull())), List.of());

    /** @param origin that of the first row */
    record Group(int index, boolean changes, String partition, Structure structure, Origin origin) {}

    private record Folder(boolean changes, String partition) {}

    private record Stream(Folder folder, int source, Origin origin) {}

    private final Batch batch;
    private final TableVersions versions;
    private final Structure inferred;
    private final List<Group> groups = new ArrayList<>();
    private final Map<Folder, List<Group>> groupsOfFolder = new HashMap<>();
    private final Map<Stream, Group> groupOfStream = new HashMap<>();
    private final Map<Shape, Structure> settled = new HashMap<>();
    private final int[] lastSlotOfSource;
    private final @Nullable Group[] lastGroupOfSource;

    FileGroups(Batch batch, TableVersions versions, Structure inferred) {
        this.batch = batch;
        this.versions = versions;
        this.inferred = inferred.columns().isEmpty() ? NO_COLUMNS : inferred;
        this.lastSlotOfSource = new int[batch.sources().size()];
        this.lastGroupOfSource = new Group[batch.sources().size()];
        Arrays.fill(lastSlotOfSource, -1);
    }

    List<Group> all() {
        return groups;
    }

    Group of(SpooledRow row) {
        Group group = lastGroupOfSource[row.source()];
        if (group == null
                || lastSlotOfSource[row.source()] != row.slot()
                || row.shape().form() == Shape.Form.KEY_ONLY) {
            group = find(row, group);
            lastSlotOfSource[row.source()] = row.slot();
            lastGroupOfSource[row.source()] = group;
        }
        return group;
    }

    private Group find(SpooledRow row, @Nullable Group previous) {
        Batch.Slot slot = batch.slots().get(row.slot());
        Shape shape = slot.shape();
        Structure structure = shape.form() == Shape.Form.KEY_ONLY
                ? borrow(row, previous)
                : settled.computeIfAbsent(shape, this::settle);
        Folder folder = new Folder(shape.role() == Shape.Role.CHANGE, slot.partition());
        Stream stream = shape.role() == Shape.Role.PLAIN ? null : new Stream(folder, row.source(), shape.origin());
        Group current = stream == null ? null : groupOfStream.get(stream);
        List<Group> candidates = groupsOfFolder.computeIfAbsent(folder, unused -> new ArrayList<>(1));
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
            candidates.add(found);
        }
        if (stream != null) {
            groupOfStream.put(stream, found);
        }
        return found;
    }

    private Structure settle(Shape shape) {
        Structure own = declared(shape);
        if (!shape.keyUnknown()) {
            return own;
        }
        for (Batch.Slot slot : batch.slots()) {
            Shape other = slot.shape();
            if (!other.keyUnknown()
                    && other.form() != Shape.Form.KEY_ONLY
                    && declared(other).columns().equals(own.columns())) {
                return declared(other);
            }
        }
        return own.withKey(versions.keyOf(own));
    }

    private Structure declared(Shape shape) {
        return shape.form() == Shape.Form.LOOSE
                ? inferred.withKey(shape.structure().key())
                : shape.structure();
    }

    /** The structure of the row before a key-only delete, else the table's newest, else that of the key alone. */
    private Structure borrow(SpooledRow row, @Nullable Group previous) {
        Structure key = row.shape().structure();
        for (Structure choice : Arrays.asList(previous == null ? null : previous.structure(), versions.newest())) {
            if (choice != null && KeyValues.fit(key.columns(), row.columns(), choice)) {
                return choice;
            }
        }
        return batch.slots().stream()
                .map(Batch.Slot::shape)
                .filter(shape -> shape.form() != Shape.Form.KEY_ONLY)
                .map(shape -> settled.computeIfAbsent(shape, this::settle))
                .filter(choice -> KeyValues.fit(key.columns(), row.columns(), choice))
                .findFirst()
                .orElse(key);
    }
}
