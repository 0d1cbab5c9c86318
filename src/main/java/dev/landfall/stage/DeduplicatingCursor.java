package dev.landfall.stage;

import dev.landfall.base.DeliveryException;
import dev.landfall.commit.CommitResult;
import dev.landfall.commit.ConnectorState;
import dev.landfall.commit.Ledger;
import dev.landfall.destination.landing.LandingOptions;
import dev.landfall.row.Change;
import dev.landfall.row.RowShape;
import dev.landfall.spool.Batch;
import dev.landfall.spool.SpooledRow;
import dev.landfall.table.KafkaPartition;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One walk over a batch that passes over the records which have landed already. This is the only place where repeats
 * are removed, whatever caused them. Walks over one batch and one ledger give the same rows.
 */
public final class DeduplicatingCursor implements AutoCloseable {

    /** A mark that rises as the walk goes, so that repeats within the batch are dropped too. */
    private static final class RunningMark {
        final KafkaPartition source;
        final Mark stored;
        long offset;
        long timestamp;
        long newestTimestamp;
        long changeMillis;
        long deletedKey;

        RunningMark(KafkaPartition source, Mark stored) {
            this.source = source;
            this.stored = stored;
            offset = stored.offset();
            timestamp = stored.timestamp();
            newestTimestamp = stored.newestTimestamp();
            changeMillis = stored.changeMillis();
            deletedKey = stored.deletedKey();
        }
    }

    private final Batch batch;
    private final boolean checkTopic;
    private final RunningMark[] marks;
    private final SpooledRow row;
    private boolean keepRecord;
    private long keptRecords;
    private long repeats;
    private long redundantTombstones;

    DeduplicatingCursor(Batch batch, Ledger ledger, LandingOptions options) {
        this.batch = batch;
        this.checkTopic = options.checkTopicRecreation();
        this.marks = batch.sources().stream()
                .map(source -> new RunningMark(source, startingMark(ledger, options.connector(), source)))
                .toArray(RunningMark[]::new);
        this.row = new SpooledRow(batch);
    }

    private static Mark startingMark(Ledger ledger, String connector, KafkaPartition source) {
        Mark mark = ledger.mark(connector, source);
        if (mark != null && mark.generation() > source.generation()) {
            throw new DeliveryException("The ledger has " + source + " in generation " + mark.generation()
                    + ", but this task reads it in generation " + source.generation() + ". If the offsets were just"
                    + " altered, restart the task. Otherwise " + ConnectorState.key(connector) + " was lost or rolled"
                    + " back: restore it, or reset the connector's offsets until the generation is above the"
                    + " ledger's, which lands the topic again.");
        }
        return mark != null && mark.generation() == source.generation() ? mark : Mark.start(source.generation());
    }

    /** Moves {@link #row} to the next row that is to land. */
    public boolean next() {
        while (row.next()) {
            if (row.isFirstOfRecord()) {
                keepRecord = accept(marks[row.source()]);
            }
            if (keepRecord) {
                return true;
            }
        }
        return false;
    }

    private boolean accept(RunningMark mark) {
        if (row.offset() <= mark.offset) {
            requireReplay(mark);
            repeats++;
            return false;
        }
        mark.offset = row.offset();
        mark.timestamp = row.timestamp();
        mark.newestTimestamp = Math.max(mark.newestTimestamp, row.timestamp());
        Change change = row.change();
        long deletedBefore = mark.deletedKey;
        mark.deletedKey = change == null ? 0 : change.deletedKey();
        if (change != null && change.tombstone() && change.deletedKey() == deletedBefore) {
            redundantTombstones++;
            return false;
        }
        if (change != null && row.shape().role() == RowShape.Role.CHANGE) {
            mark.changeMillis = Math.max(mark.changeMillis, change.commitMillis());
        }
        keptRecords++;
        return true;
    }

    private void requireReplay(RunningMark mark) {
        boolean differs = row.timestamp() > mark.newestTimestamp
                || (row.offset() == mark.offset && row.timestamp() != mark.timestamp);
        if (differs && checkTopic) {
            throw new DeliveryException("Offset " + row.offset() + " of " + mark.source + " has landed in table "
                    + batch.table() + " before, but its timestamp shows that this is another record. Was the topic"
                    + " re-created, or is this another cluster? To land the new records, stop the connector, set each"
                    + " partition of this topic to offset 0 (PATCH /connectors/{name}/offsets) and resume. If they are"
                    + " the same records, set"
                    + " topic.recreation.check=false.");
        }
    }

    public SpooledRow row() {
        return row;
    }

    /** The time of the row's {@code change_seq}: its commit time, held from falling within its partition. */
    long changeMillis() {
        return marks[row.source()].changeMillis;
    }

    /** The marks that rose, once the walk has ended. */
    Map<KafkaPartition, Mark> raisedMarks() {
        Map<KafkaPartition, Mark> raised = new LinkedHashMap<>();
        for (RunningMark mark : marks) {
            if (mark.offset > mark.stored.offset()) {
                raised.put(
                        mark.source,
                        new Mark(
                                mark.source.generation(),
                                mark.offset,
                                mark.timestamp,
                                mark.newestTimestamp,
                                mark.changeMillis,
                                mark.deletedKey,
                                mark.stored.tableVersion()));
            }
        }
        return raised;
    }

    CommitResult.Records counts() {
        return new CommitResult.Records(keptRecords, repeats, redundantTombstones);
    }

    @Override
    public void close() {
        row.close();
    }
}
