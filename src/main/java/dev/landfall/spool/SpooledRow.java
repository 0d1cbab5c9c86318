package dev.landfall.spool;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.Change;
import dev.landfall.row.RowShape;
import dev.landfall.table.KafkaPartition;
import org.jspecify.annotations.Nullable;

/** A cursor over the rows of a batch, in the order in which they came. */
public final class SpooledRow implements AutoCloseable {
    private final Batch batch;
    private final SpoolReader reader;
    private final BinaryReader columns = new BinaryReader();
    private int kafkaPartition;
    private long offset;
    private long timestamp;
    private int slot;
    private boolean firstOfRecord;
    private int byteCount;
    private @Nullable Change change;

    public SpooledRow(Batch batch) {
        this.batch = batch;
        this.reader = batch.spool().openReader();
    }

    static void writeHead(
            int kafkaPartition, long offset, long timestamp, int slot, boolean firstOfRecord, BinaryWriter out) {
        out.writeLong(kafkaPartition);
        // An update with a before-image has two rows. The second stores ~slot, to show that it continues the record.
        out.writeLong(firstOfRecord ? slot : ~slot);
        out.writeLittleEndianLong(offset);
        out.writeLittleEndianLong(timestamp);
    }

    public boolean next() {
        if (!reader.next(columns)) {
            return false;
        }
        readHead();
        return true;
    }

    /** Moves to the row that had this {@link #address}. Do not mix this with {@link #next} on one cursor. */
    public void moveTo(long address) {
        reader.readAt(address, columns);
        readHead();
    }

    private void readHead() {
        kafkaPartition = columns.readInt();
        int slotOrComplement = columns.readInt();
        firstOfRecord = slotOrComplement >= 0;
        slot = firstOfRecord ? slotOrComplement : ~slotOrComplement;
        offset = columns.readLittleEndianLong();
        timestamp = columns.readLittleEndianLong();
        byteCount = columns.remaining();
        change = shape().role() == RowShape.Role.PLAIN ? null : Change.read(columns);
    }

    public long address() {
        return reader.address();
    }

    /** An index into {@link Batch#kafkaPartitions}. */
    public int kafkaPartitionIndex() {
        return kafkaPartition;
    }

    public long offset() {
        return offset;
    }

    /** The Kafka timestamp, or {@link Timestamps#NONE}. */
    public long timestamp() {
        return timestamp;
    }

    /** The source's commit time, else the Kafka timestamp. */
    public long eventMillis() {
        return change == null ? timestamp : change.commitMillis();
    }

    /** An index into {@link Batch#slots}. */
    public int slot() {
        return slot;
    }

    public RowShape shape() {
        return batch.slots().get(slot).shape();
    }

    public KafkaPartition kafkaPartition() {
        return batch.kafkaPartitions().get(kafkaPartition);
    }

    public boolean isFirstOfRecord() {
        return firstOfRecord;
    }

    /** This row's share of {@link Batch#byteCount}. */
    public int byteCount() {
        return byteCount;
    }

    /** Null for a plain record. */
    public @Nullable Change change() {
        return change;
    }

    /** Whether the row is a delete or a truncate, which may lack some of its table's columns. */
    public boolean isPartial() {
        return change != null && change.operation().isPartial();
    }

    /** The row's columns, and then those from Kafka. Valid until the cursor moves. */
    public BinaryReader columns() {
        return columns;
    }

    @Override
    public void close() {
        columns.reset(new byte[0], 0, 0);
        reader.close();
    }
}
