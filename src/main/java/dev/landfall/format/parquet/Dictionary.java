package dev.landfall.format.parquet;

import dev.landfall.base.bytes.BinaryWriter;
import java.util.Arrays;

/** The distinct values of a column chunk, numbered in order of first sight. It makes no object for a value. */
final class Dictionary {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    /** If under 1% of this many values repeat, the column is taken to be unique and the dictionary is dropped. */
    private static final int TRIAL_VALUES = 2048;

    private static final int TRIAL_REPEATS = TRIAL_VALUES / 100;

    /** Values that are crafted to collide would make look-ups slow. Past this many probes the dictionary ends. */
    private static final int MAX_PROBES = 256;

    private final int maxBytes;
    private final BinaryWriter plain = new BinaryWriter(64);

    /** Open addressing: an entry's number plus one, or 0. */
    private int[] table = new int[64];

    private long[] heads = new long[32];
    private int[] starts = new int[32];
    private int[] lengths = new int[32];
    private int[] hashes = new int[32];
    private int count;
    private long lookups;

    Dictionary(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    int count() {
        return count;
    }

    /** Whether values repeat often enough for later pages to gain, even if the first does not. */
    boolean passedTrial() {
        return lookups > TRIAL_VALUES;
    }

    /** The entries in plain encoding. */
    BinaryWriter plain() {
        return plain;
    }

    /** Fills {@code ids} with each value's number. Gives false once the dictionary is full or plainly useless. */
    boolean lookUp(PlainValues values, int[] ids) {
        int at = 0;
        for (int i = 0; i < values.count; i++) {
            int length = values.length(at);
            int id = find(values, at + values.prefix, length);
            if (id < 0 || (lookups + i == TRIAL_VALUES && count > TRIAL_VALUES - TRIAL_REPEATS)) {
                return false;
            }
            ids[i] = id;
            at += values.prefix + length;
        }
        lookups += values.count;
        return true;
    }

    private int find(PlainValues values, int from, int length) {
        long head = values.head(from, length);
        long mixed = (head + length) * MIX;
        for (int i = Long.BYTES; i < length; i += Long.BYTES) {
            mixed = (Long.rotateLeft(mixed, 29) ^ values.head(from + i, length - i)) * MIX;
        }
        int hash = (int) ((mixed ^ (mixed >>> 32)) * MIX >>> 32);
        int mask = table.length - 1;
        for (int probe = 0; probe < MAX_PROBES; probe++) {
            int slot = (hash + probe) & mask;
            int id = table[slot] - 1;
            if (id < 0) {
                return add(values, from, length, hash, slot);
            }
            if (heads[id] == head && lengths[id] == length && (length <= Long.BYTES || same(id, values, from))) {
                return id;
            }
        }
        return -1;
    }

    private boolean same(int id, PlainValues values, int from) {
        return Arrays.equals(
                plain.array(), starts[id], starts[id] + lengths[id], values.bytes, from, from + lengths[id]);
    }

    private int add(PlainValues values, int from, int length, int hash, int slot) {
        // Short entries are charged for their places in the arrays too.
        if (plain.size() + length + 16L * count > maxBytes) {
            return -1;
        }
        heads[count] = values.head(from, length);
        starts[count] = plain.size() + values.prefix;
        lengths[count] = length;
        hashes[count] = hash;
        plain.writeRaw(values.bytes, from - values.prefix, values.prefix + length);
        table[slot] = ++count;
        if (count == heads.length) {
            grow();
        }
        return count - 1;
    }

    private void grow() {
        heads = Arrays.copyOf(heads, 2 * count);
        starts = Arrays.copyOf(starts, 2 * count);
        lengths = Arrays.copyOf(lengths, 2 * count);
        hashes = Arrays.copyOf(hashes, 2 * count);
        table = new int[4 * count];
        int mask = table.length - 1;
        for (int id = 0; id < count; id++) {
            int slot = hashes[id] & mask;
            while (table[slot] != 0) {
                slot = (slot + 1) & mask;
            }
            table[slot] = id + 1;
        }
    }
}
