package dev.landfall.stage.load;

import dev.landfall.base.DeliveryException;
import dev.landfall.row.Change;
import dev.landfall.row.RowShape;
import dev.landfall.spool.SpooledRow;
import dev.landfall.stage.load.LoadState.Phase;
import dev.landfall.table.Operation;
import dev.landfall.table.TableName;
import org.jspecify.annotations.Nullable;

/** Follows one pass over a batch's new rows, and says which load each belongs to. */
public final class LoadTracker {
    /** A sequence number shows its time in hundredths of a second. */
    private static final int SEQUENCE_STEP_MILLIS = 10;

    private final String connector;
    private final TableName table;
    private @Nullable LoadSource source;
    private Phase phase;
    private String snapshot;
    private boolean firstRowMarked;
    private long sequenceMillis;
    private long sequenceOffset;
    private int load;
    private boolean endsLoadFiles;

    /** The source is checked again only when one of these changes. */
    private int checkedSlot = -1;

    private int checkedPartition = -1;

    public LoadTracker(String connector, TableName table, LoadState stored) {
        this.connector = connector;
        this.table = table;
        source = stored.source();
        phase = stored.phase();
        snapshot = stored.snapshot();
        firstRowMarked = stored.firstRowMarked();
        sequenceMillis = stored.sequenceMillis();
        sequenceOffset = stored.sequenceOffset();
    }

    /**
     * Moves to the next row.
     *
     * @param changeMillis the latest commit time of its partition's changes so far
     * @param firstBatch whether nothing of its partition has landed in the table, in its generation
     * @throws DeliveryException if the row is from a second source, or would replace a load with a part of itself
     */
    public void advance(SpooledRow row, long changeMillis, boolean firstBatch) {
        endsLoadFiles = false;
        if (!row.isFirstOfRecord()) {
            return;
        }
        boolean rewound = firstBatch && checkedSlot < 0;
        checkSource(row, firstBatch);
        Change change = row.change();
        if (change == null) {
            if (phase != Phase.PLAIN) {
                beginLoad("");
                phase = Phase.PLAIN;
            }
        } else if (row.shape().role() == RowShape.Role.SNAPSHOT) {
            takeSnapshotRow(change, rewound);
        } else {
            takeChange(change);
            raiseSequence(changeMillis, row.offset());
        }
    }

    private void checkSource(SpooledRow row, boolean firstBatch) {
        if (row.slot() == checkedSlot && row.kafkaPartitionIndex() == checkedPartition) {
            return;
        }
        checkedSlot = row.slot();
        checkedPartition = row.kafkaPartitionIndex();
        LoadSource next = LoadSource.of(connector, row);
        if (source != null && !source.isSamePartition(next) && !next.plain()) {
            // The partition's digits may fall, so the next sequence number needs a later time.
            sequenceOffset = Long.MAX_VALUE;
        }
        source = source == null ? next : source.joinedBy(next, firstBatch, table);
    }

    /**
     * A row after the one marked as the last begins no load by that alone: a producer's retry can repeat a snapshot's end.
     *
     * @param rewound whether it is the first row since the connector's offsets were set
     */
    private void takeSnapshotRow(Change change, boolean rewound) {
        boolean first = change.snapshotMark() == Change.SnapshotMark.FIRST;
        boolean sameSnapshot = !first && change.position().equals(snapshot);
        boolean begins = !sameSnapshot || (phase != Phase.LOADING && phase != Phase.LOADED);
        if (begins) {
            if (rewound && sameSnapshot && firstRowMarked) {
                throw new DeliveryException(
                        "The connector's offsets are in the middle of the snapshot of table " + table
                                + ". With layout=snapshots, the rest of that snapshot would become a new load that lacks rows. Nothing is"
                                + " lost. Set the offset to the snapshot's first row, or to a record after its last.");
            }
            beginLoad(change.position());
            firstRowMarked = first;
        }
        if (change.snapshotMark() == Change.SnapshotMark.LAST) {
            phase = begins ? Phase.LOADED_ONE_ROW : Phase.LOADED;
        } else {
            phase = Phase.LOADING;
        }
    }

    private void takeChange(Change change) {
        boolean truncate = change.operation() == Operation.TRUNCATE;
        boolean begins = truncate || phase == Phase.NO_LOAD || phase == Phase.PLAIN;
        if (begins) {
            beginLoad(truncate ? change.position() : "");
        }
        endsLoadFiles = begins || phase == Phase.LOADING;
        phase = Phase.CHANGING;
    }

    private void beginLoad(String position) {
        load++;
        snapshot = position;
        firstRowMarked = false;
    }

    /** Offsets fall when they are reset. The time then rises instead. */
    private void raiseSequence(long changeMillis, long offset) {
        long millis = Math.max(0, changeMillis) / SEQUENCE_STEP_MILLIS * SEQUENCE_STEP_MILLIS;
        if (millis > sequenceMillis) {
            sequenceMillis = millis;
        } else if (offset <= sequenceOffset) {
            sequenceMillis += SEQUENCE_STEP_MILLIS;
        }
        sequenceOffset = offset;
    }

    /** The row's load: 0 for the stored one, and from 1 for those that the batch begins. */
    public int load() {
        return load;
    }

    /** See {@link LoadState#snapshot}. */
    public String snapshot() {
        return snapshot;
    }

    /** Whether the row is the first change of a load that had no row marked as its last, as an empty load has none. */
    public boolean endsLoadFiles() {
        return endsLoadFiles;
    }

    /** The time for a change's sequence number. With its offset, it rises strictly through all of the table's changes. */
    public long sequenceMillis() {
        return sequenceMillis;
    }

    public LoadState state() {
        return new LoadState(source, phase, snapshot, firstRowMarked, sequenceMillis, sequenceOffset);
    }
}
