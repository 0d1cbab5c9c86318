package dev.landfall.stage;

import dev.landfall.row.RowShape;
import dev.landfall.spool.Batch;
import dev.landfall.spool.SpooledRow;
import dev.landfall.stage.schema.FileSchemas;
import dev.landfall.stage.schema.InferredSchema;
import dev.landfall.stage.schema.SchemaInference;
import dev.landfall.store.RetryingStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One try at writing a batch's new rows into a fresh staging folder. Only one file is open at a time, however many the
 * batch has: the first pass over the batch writes the first group and counts the others, and later passes write those.
 */
public final class Stager {
    /** How many rows one pass may index, at 16 bytes each, to write several groups. */
    private static final int MAX_INDEXED_ROWS = 1 << 19;

    private final Batch batch;
    private final StagingBasis basis;
    private final String token;
    private final GroupWriter.Staging staging;
    private final @Nullable InferredSchema inferred;
    private final List<WrittenFile> files = new ArrayList<>();
    private long[] rowsOfGroup = new long[1];

    private Stager(RetryingStore target, StageOptions options, FilePlan plan, Batch batch, StagingBasis basis) {
        this.batch = batch;
        this.basis = basis;
        token = HexFormat.of().toHexDigits(target.clock().randomLong())
                + HexFormat.of().toHexDigits(target.clock().randomLong());
        staging = new GroupWriter.Staging(target, options, plan, batch, basis.folder() + token + "/");
        inferred = SchemaInference.widen(basis.inferred(), batch, basis.history(), this::newRows);
    }

    /** @throws StoreException if an upload fails; the batch can then be staged again */
    public static StagedBatch stage(
            RetryingStore target, StageOptions options, FilePlan plan, Batch batch, StagingBasis basis) {
        try {
            return new Stager(target, options, plan, batch, basis).writeAll();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private StagedBatch writeAll() throws IOException {
        DeduplicatingCursor firstPass = newRows();
        List<FileGroup> groups;
        try (firstPass) {
            groups = writeOneGroup(firstPass, 0);
        }
        for (int from = 1; from < groups.size(); ) {
            from = writeSomeGroups(groups, from);
        }
        List<RowShape> shapes = batch.slots().stream().map(Batch.Slot::shape).toList();
        return new StagedBatch(
                batch.table(),
                staging.path(),
                token,
                List.copyOf(files),
                shapes,
                batch.errorCount(),
                firstPass.raisedMarks(),
                inferred,
                firstPass.counts());
    }

    /** Writes as many groups as one pass can, and gives the index of the next. */
    private int writeSomeGroups(List<FileGroup> groups, int from) throws IOException {
        int to = from + 1;
        long indexed = rowsOfGroup[from];
        while (to < groups.size() && indexed + rowsOfGroup[to] <= MAX_INDEXED_ROWS) {
            indexed += rowsOfGroup[to++];
        }
        try (DeduplicatingCursor rows = newRows()) {
            if (to == from + 1) {
                writeOneGroup(rows, from);
            } else {
                writeIndexed(rows, groups.subList(from, to), (int) indexed);
            }
        }
        return to;
    }

    /** Writes one group as the pass meets its rows. It also counts the rows of all groups, and gives those groups. */
    private List<FileGroup> writeOneGroup(DeduplicatingCursor rows, int index) throws IOException {
        FileGroups groups = newGroups();
        Arrays.fill(rowsOfGroup, 0);
        if (nextOfGroup(rows, groups, index)) {
            try (GroupWriter writer = new GroupWriter(staging, groups.all().get(index), files.size())) {
                do {
                    writer.write(rows.row(), rows.changeMillis());
                } while (nextOfGroup(rows, groups, index));
                files.addAll(writer.finish());
            }
        }
        return groups.all();
    }

    private boolean nextOfGroup(DeduplicatingCursor rows, FileGroups groups, int wanted) {
        while (rows.next()) {
            int index = groups.of(rows.row()).index();
            if (index == rowsOfGroup.length) {
                rowsOfGroup = Arrays.copyOf(rowsOfGroup, 2 * index);
            }
            rowsOfGroup[index]++;
            if (index == wanted) {
                return true;
            }
        }
        return false;
    }

    /** Notes where the rows of consecutive groups are in the spool, then fetches them group by group. */
    private void writeIndexed(DeduplicatingCursor rows, List<FileGroup> wanted, int rowCount) throws IOException {
        int first = wanted.get(0).index();
        // Where each group's next row goes in the index. After the pass, that is where the group ends.
        int[] next = new int[wanted.size()];
        for (int i = 1; i < next.length; i++) {
            next[i] = next[i - 1] + (int) rowsOfGroup[first + i - 1];
        }
        long[] addresses = new long[rowCount];
        long[] changeMillis = new long[rowCount];
        FileGroups groups = newGroups();
        while (rows.next()) {
            int i = groups.of(rows.row()).index() - first;
            if (i >= 0 && i < next.length) {
                addresses[next[i]] = rows.row().address();
                changeMillis[next[i]++] = rows.changeMillis();
            }
        }
        try (SpooledRow row = new SpooledRow(batch)) {
            int at = 0;
            for (int i = 0; i < next.length; i++) {
                try (GroupWriter writer = new GroupWriter(staging, wanted.get(i), files.size())) {
                    for (; at < next[i]; at++) {
                        row.moveTo(addresses[at]);
                        writer.write(row, changeMillis[at]);
                    }
                    files.addAll(writer.finish());
                }
            }
        }
    }

    private DeduplicatingCursor newRows() {
        return new DeduplicatingCursor(batch, basis.marks(), staging.options().checkTopicRecreation());
    }

    private FileGroups newGroups() {
        FileSchemas schemas =
                new FileSchemas(batch, basis.history(), inferred == null ? InferredSchema.NOTHING : inferred);
        return new FileGroups(batch, schemas, staging.plan());
    }
}
