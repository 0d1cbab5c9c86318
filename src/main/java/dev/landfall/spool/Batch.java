package dev.landfall.spool;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.RowShape;
import dev.landfall.table.KafkaPartition;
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
    /** Stands for a missing timestamp, and sorts before every real one. */
    public static final long NO_TIME = Long.MIN_VALUE;

    /** Rows that may share a file: one shape in one partition folder, which is empty or ends in a slash. */
    public record Slot(RowShape shape, String partition) {}

    private static final class Tally {
        final int index;
        long rows;
        long bytes;

        Tally(int index) {
            this.index = index;
        }
    }

    private static final class Held {
        final KafkaPartition source;
        final int index;
        long lowestOffset = Long.MAX_VALUE;

        Held(KafkaPartition source, int index) {
            this.source = source;
            this.index = index;
        }
    }

    private final TableName table;
    private final Spool spool;
    private final long openedMillis;
    private final List<KafkaPartition> sources = new ArrayList<>();
    private final Map<KafkaPartition, Held> held = new HashMap<>();
    private final List<Slot> slots = new ArrayList<>();
    private final Map<Slot, Tally> tallies = new HashMap<>();
    private final BinaryWriter head = new BinaryWriter(64);
    private @Nullable Held lastHeld;
    private @Nullable Slot lastSlot;
    private Tally lastTally = new Tally(-1);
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
    public void add(KafkaPartition source, long offset, long timestamp, RecordRows rows) {
        Held from = heldOf(source);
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

    private Held heldOf(KafkaPartition source) {
        Held found = lastHeld;
        if (found == null || found.source != source) {
            found = held.get(source);
            if (found == null) {
                found = new Held(source, sources.size());
                held.put(source, found);
                sources.add(source);
            }
            lastHeld = found;
        }
        return found;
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
        held.values().forEach(each -> visitor.accept(each.source, each.lowestOffset));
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

    public List<KafkaPartition> sources() {
        return sources;
    }

    public List<Slot> slots() {
        return slots;
    }

    public long rowCount() {
        return rowCount;
    }

    /** The bytes of the rows alone, without their offsets and timestamps. */
    public long byteCount() {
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
