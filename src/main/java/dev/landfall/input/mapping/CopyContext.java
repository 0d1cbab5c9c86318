package dev.landfall.input.mapping;

import dev.landfall.base.BadValueException;
import dev.landfall.base.Budget;
import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;

/**
 * The state of copying Avro binary into a row. Most values are encoded alike in both, so they are only checked, and
 * copied in one piece with their neighbours when a value that differs, or the end, is reached.
 */
public final class CopyContext {

    public final BinaryReader in = new BinaryReader();
    final BinaryWriter out;

    /** How many times and timestamps of this row lost digits to {@code types.nanos=micros}. */
    public int valuesCut;

    private int copiedUpTo;
    private int depth;
    private long itemHeapBytes;
    private final Budget items =
            new Budget(0, count -> "an array or map claims " + count + " items, more than the message can hold");

    CopyContext(BinaryWriter out) {
        this.out = out;
    }

    void begin(byte[] bytes, int from, int to) {
        in.reset(bytes, from, to);
        copiedUpTo = from;
        depth = 0;
        itemHeapBytes = 0;
        items.reset(Budget.itemLimit(to - from));
    }

    /** Drops what was read since {@code from}, and gives the writer for what replaces it. */
    public BinaryWriter replace(int from) {
        out.writeRaw(in.array(), copiedUpTo, from - copiedUpTo);
        copiedUpTo = in.position();
        return out;
    }

    /** Brings the row up to date with what was read. */
    BinaryWriter flush() {
        return replace(in.position());
    }

    /** Where the next value will start in the row. */
    int rowPosition() {
        return out.size() + in.position() - copiedUpTo;
    }

    /** @param heapBytesEach what an item takes while it is checked and written, beyond its own bytes */
    long readBlockCount(long heapBytesEach) {
        long count = in.readBlockCount();
        items.spend(count);
        itemHeapBytes += count * heapBytesEach;
        if (itemHeapBytes > Limits.RECORD_HEAP_BYTES) {
            throw new BadValueException("the items of the record's arrays and maps are " + Limits.tooMuchForHeap());
        }
        return count;
    }

    void enter() {
        depth = Limits.deeperValue(depth);
    }

    void leave() {
        depth--;
    }
}
