package dev.landfall.spool;

import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one record on their way into a batch. Reused from record to record. */
public final class RecordRows {
    private static final int MAX_ROWS = 2;
    private static final int KEPT_BYTES = 1 << 20;

    private final BinaryWriter bytes = BinaryWriter.forRecord(Limits.ROW_BYTES);
    private final List<Batch.Slot> slots = new ArrayList<>(MAX_ROWS);
    private final int[] starts = new int[MAX_ROWS];

    private @Nullable String snapshot;
    private boolean boundsLoad;

    public void clear() {
        snapshot = null;
        boundsLoad = false;
        bytes.clear(KEPT_BYTES);
        slots.clear();
    }

    /** Begins a row, and gives the buffer to write it to. */
    public BinaryWriter add(Batch.Slot slot) {
        starts[slots.size()] = bytes.size();
        slots.add(slot);
        return bytes;
    }

    /**
     * Lets the batch foresee the files that a reload takes.
     *
     * @param snapshot the position of the record's snapshot, or null for a change
     * @param boundsLoad whether it is a truncate, or is marked as a snapshot's first or last row
     */
    public void noteLoad(@Nullable String snapshot, boolean boundsLoad) {
        this.snapshot = snapshot;
        this.boundsLoad = boundsLoad;
    }

    @Nullable
    String snapshot() {
        return snapshot;
    }

    boolean boundsLoad() {
        return boundsLoad;
    }

    int count() {
        return slots.size();
    }

    public int byteCount() {
        return bytes.size();
    }

    Batch.Slot slot(int row) {
        return slots.get(row);
    }

    byte[] array() {
        return bytes.array();
    }

    int start(int row) {
        return starts[row];
    }

    int end(int row) {
        return row + 1 < slots.size() ? starts[row + 1] : bytes.size();
    }
}
