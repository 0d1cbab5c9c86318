package dev.landfall.spool;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.RowShape;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.Partition;
import dev.landfall.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Rows that one task holds for one table, and that commit together. The task's thread fills it. Once handed over it no
 * longer changes, and one background thread reads it.
 */
public final class Batch {

    /** Rows that are sure to share a file: those of one shape in one partition of the table. */
    public record Slot(RowShape shape, Partition partition) {}

    private static final class Tally {
        final int index;
        long rows;
        long bytes;

        Tally(int index) {
            this.index = index;
        }
    }

    private static final class HeldOffset {
        final KafkaPartition kafkaPartition;
        final int index;
        long lowestOffset = Long.MAX_VALUE;

        HeldOffset(KafkaPartition kafkaPartition, int index) {
            this.kafkaPartition = kafkaPartition;
            this.index = index;
        }
    }

    private final TableName table;
    private final Spool spool;
    private final long openedMillis;
    private final List<KafkaPartition> kafkaPartitions = new ArrayList<>();
    private final Map<KafkaPartition, HeldOffset> held = new HashMap<>();
    private final List<Slot> slots = new ArrayList<>();
    private final Map<Slot, Tally> tallies = new HashMap<>();
    private final BinaryWriter head = new BinaryWriter(64);

    /** Hashing a slot is slow. Remembering the last one saves 50 to 100 ns a record in PipelineBenchmark. */
    private @Nullable Slot lastSlot;

    private Tally lastTally = new Tally(-1);

    /** Saves 2% of a worker's profile in parquet-fast. */
    private @Nullable HeldOffset lastHeld;

    private long rowCount;
    private long byteCount;
    private long mostRowsOfSlot;
    private long mostBytesOfSlot;
    private long errorCount;

    public Batch(TableName table, Spool spool, long openedMillis) {
        this.table = table;
        this.spool = spool;
        this.openedMillis = openedMillis;
    }

    /** Adds all the rows of one record. */
    public void add(KafkaPartition kafkaPartition, long offset, long timestamp, RecordRows rows) {
        HeldOffset from = heldOf(kafkaPartition);
        from.lowestOffset = Math.min(from.lowestOffset, offset);
        for (int row = 0; row < rows.count(); row++) {
            Tally tally = tallyOf(rows.slot(row));
            int length = rows.end(row) - rows.start(row);
            head.truncate(0);
            SpooledRow.writeHead(from.index, offset, timestamp, tally.index, row == 0, head);
            spool.append(head, rows.array(), rows.start(row), length);
            rowCount++;
            byteCount += length;
            tally.rows++;
            tally.bytes += length;
            mostRowsOfSlot = Math.max(mostRowsOfSlot, tally.rows);
            mostBytesOfSlot = Math.max(mostBytesOfSlot, tally.bytes);
        }
    }

    private HeldOffset heldOf(KafkaPartition kafkaPartition) {
        if (lastHeld == null || lastHeld.kafkaPartition != kafkaPartition) {
            lastHeld = held.computeIfAbsent(kafkaPartition, first -> {
                kafkaPartitions.add(first);
                return new HeldOffset(first, kafkaPartitions.size() - 1);
            });
        }
        return lastHeld;
    }

    private Tally tallyOf(Slot slot) {
        if (slot != lastSlot) {
            Tally found = tallies.get(slot);
            if (found == null) {
                found = new Tally(slots.size());
                tallies.put(slot, found);
                slots.add(slot);
            }
            lastSlot = slot;
            lastTally = found;
        }
        return lastTally;
    }

    public void countErrors(long refusedRecords) {
        errorCount += refusedRecords;
    }

    public void forEachLowestOffset(ObjLongConsumer<KafkaPartition> visitor) {
        held.values().forEach(each -> visitor.accept(each.kafkaPartition, each.lowestOffset));
    }

    public TableName table() {
        return table;
    }

    public Spool spool() {
        return spool;
    }

    public long openedMillis() {
        return openedMillis;
    }

    public List<KafkaPartition> kafkaPartitions() {
        return kafkaPartitions;
    }

    public List<Slot> slots() {
        return slots;
    }

    long rowCount() {
        return rowCount;
    }

    /** The bytes of the rows alone, without their offsets and timestamps. */
    long byteCount() {
        return byteCount;
    }

    public long mostRowsOfSlot() {
        return mostRowsOfSlot;
    }

    public long mostBytesOfSlot() {
        return mostBytesOfSlot;
    }

    public long errorCount() {
        return errorCount;
    }
}
