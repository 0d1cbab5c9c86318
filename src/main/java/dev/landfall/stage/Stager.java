package dev.landfall.stage;

import dev.landfall.commit.Ledger;
import dev.landfall.destination.landing.LandingOptions;
import dev.landfall.destination.landing.PublishPlan;
import dev.landfall.destination.landing.TableVersions;
import dev.landfall.spool.Batch;
import dev.landfall.spool.SpooledRow;
import dev.landfall.stage.schema.InferredSchema;
import dev.landfall.stage.schema.SchemaInference;
import dev.landfall.stage.schema.VaryingSchemas;
import dev.landfall.store.RetryingStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One try at encoding a batch's new rows into a fresh staging folder. Only one file is open at a time, however many
 * the batch has: the first walk writes the first group and counts the others, and later walks write those.
 */
public final class Stager {
    /** How many rows one walk may index, at 16 bytes each, to write several groups. */
    private static final int MAX_INDEXED_ROWS = 1 << 19;

    private final RetryingStore target;
    private final LandingOptions options;
    private final Batch batch;
    private final Ledger ledger;
    private final TableVersions versions;
    private final String token;
    private final String path;
    private final List<WrittenFile> files = new ArrayList<>();
    private @Nullable InferredSchema inferred;
    private long[] rowsOfGroup = new long[1];

    public Stager(RetryingStore target, LandingOptions options, Batch batch, Ledger ledger) {
        this.target = target;
        this.options = options;
        this.batch = batch;
        this.ledger = ledger;
        this.versions = ledger.versions();
        this.token = HexFormat.of().toHexDigits(target.clock().randomLong())
                + HexFormat.of().toHexDigits(target.clock().randomLong());
        this.path = RetryingStore.STAGING + batch.table().folder() + "/" + ledger.epoch() + "/" + token + "/";
    }

    public StagedBatch stage() {
        try {
            return stageOrThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private StagedBatch stageOrThrow() throws IOException {
        inferred = infer();

        StagedBatch staged;
        List<FileGroups.Group> groups;
        try (DeduplicatingCursor rows = newRows()) {
            groups = writeOneGroup(rows, 0);
            staged = new StagedBatch(path, files, rows.raisedMarks(), inferred, rows.counts());
        }
        for (int from = 1; from < groups.size(); ) {
            int to = from + 1;
            long indexed = rowsOfGroup[from];
            while (to < groups.size() && indexed + rowsOfGroup[to] <= MAX_INDEXED_ROWS) {
                indexed += rowsOfGroup[to++];
            }
            try (DeduplicatingCursor rows = newRows()) {
                if (to == from + 1) {
                    writeOneGroup(rows, from);
                } else {
                    writeGroups(rows, groups.subList(from, to), (int) indexed);
                }
            }
            from = to;
        }
        if (!files.isEmpty()) {
            byte[] manifest =
                    PublishPlan.of(batch, files, token, options, target.store().location());
            target.retrier()
                    .run(() ->
                            target.store().createIfAbsent(path + PublishPlan.NAME, manifest, PublishPlan.ATTRIBUTES));
        }
        return staged;
    }

    /** Null if no row of the batch lands in inferred columns. */
    private @Nullable InferredSchema infer() {
        InferredSchema stored = ledger.inferred();
        boolean beginsToVary = !stored.schemasVary() && VaryingSchemas.showIn(batch, versions, this::newRows);
        InferredSchema known =
                beginsToVary ? new InferredSchema(stored.columns(), stored.beyondDouble(), true) : stored;
        if (batch.slots().stream().map(Batch.Slot::shape).noneMatch(known::covers)) {
            return null;
        }
        SchemaInference inference = new SchemaInference(batch.table(), known);
        if (beginsToVary) {
            versions.structures().forEach(inference::addColumns);
        }
        try (DeduplicatingCursor rows = newRows()) {
            while (rows.next()) {
                if (known.covers(rows.row().shape())) {
                    inference.add(rows.row().shape(), rows.row().columns());
                }
            }
        }
        return inference.result();
    }

    /** Writes one group as the walk passes its rows, counts the rows of all, and gives them all. */
    private List<FileGroups.Group> writeOneGroup(DeduplicatingCursor rows, int index) throws IOException {
        FileGroups groups = newGroups();
        Arrays.fill(rowsOfGroup, 0);
        try (GroupWriter writer = newWriter()) {
            while (rows.next()) {
                FileGroups.Group group = groups.of(rows.row());
                if (group.index() == rowsOfGroup.length) {
                    rowsOfGroup = Arrays.copyOf(rowsOfGroup, 2 * rowsOfGroup.length);
                }
                rowsOfGroup[group.index()]++;
                if (group.index() == index) {
                    writer.write(group, rows.row(), rows.changeMillis());
                }
            }
            writer.finishFile();
        }
        return groups.all();
    }

    /** Notes where the rows of consecutive groups are, then fetches them group by group. */
    private void writeGroups(DeduplicatingCursor rows, List<FileGroups.Group> wanted, int rowCount) throws IOException {
        int first = wanted.get(0).index();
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
                try (GroupWriter writer = newWriter()) {
                    for (; at < next[i]; at++) {
                        row.moveTo(addresses[at]);
                        writer.write(wanted.get(i), row, changeMillis[at]);
                    }
                    writer.finishFile();
                }
            }
        }
    }

    private DeduplicatingCursor newRows() {
        return new DeduplicatingCursor(batch, ledger, options);
    }

    private FileGroups newGroups() {
        return new FileGroups(batch, versions, inferred == null ? InferredSchema.NOTHING : inferred);
    }

    private GroupWriter newWriter() {
        return new GroupWriter(target, options, batch, path, files);
    }
}
