package dev.landfall.destination.iceberg.current;

import dev.landfall.work.DiskCache;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.ObjIntConsumer;

/**
 * A data file's keys as the cache holds them. The rows are divided into <i>segments</i>, each sorted by digest. A segment has
 * the first prefix of each <i>block</i> of keys, then every prefix, then every <i>tail</i>: the rest of a digest with its row's
 * position. So a search reads only the blocks that its keys fall in, and their tails only if a prefix matches. For one thread.
 */
final class KeyIndex {
    /** A segment is sorted in memory. */
    static final int SEGMENT_ROWS = 1 << 20;

    private static final int BLOCK_KEYS = 256;
    private static final int TAIL_BYTES = Long.BYTES + Integer.BYTES;
    private static final int LARGEST_WINDOW_KEYS = 64 * BLOCK_KEYS;

    private final ByteBuffer buffer = ByteBuffer.allocate(LARGEST_WINDOW_KEYS * Integer.BYTES);
    private final int[] blockStarts = new int[blocksOf(SEGMENT_ROWS)];

    /** The prefixes from {@link #windowStart} to {@link #windowEnd} of the segment at hand. */
    private final int[] window = new int[LARGEST_WINDOW_KEYS];

    private int windowStart;
    private int windowEnd;

    /** The tails of the block that begins at {@link #tailsStart}. A block costs hardly more to read than one tail. */
    private final ByteBuffer tails = ByteBuffer.allocate(BLOCK_KEYS * TAIL_BYTES);

    private int tailsStart;

    private record Segment(DiskCache.OpenEntry index, long start, int rows, int windowKeys) {
        long prefixes() {
            return start + (long) Integer.BYTES * blocksOf(rows);
        }

        long tails() {
            return prefixes() + (long) Integer.BYTES * rows;
        }
    }

    static long bytesOf(long rows) {
        return Integer.BYTES * (long) blocksOf(rows) + (Integer.BYTES + TAIL_BYTES) * rows;
    }

    private static int blocksOf(long rows) {
        return (int) ((rows + BLOCK_KEYS - 1) / BLOCK_KEYS);
    }

    /** Sorts and writes a segment, whose first row has this position in its file. */
    static void writeSegment(SortedKeys keys, int firstPosition, DataOutputStream out) throws IOException {
        keys.sort();
        for (int index = 0; index < keys.count(); index += BLOCK_KEYS) {
            out.writeInt(keys.prefix(index));
        }
        writeEach(keys, (block, index) -> block.putInt(keys.prefix(index)), out);
        writeEach(
                keys,
                (block, index) -> block.putLong(keys.rest(index)).putInt(firstPosition + keys.ordinal(index)),
                out);
    }

    /** A stream takes a lock for each write, so it is given whole blocks. */
    private static void writeEach(SortedKeys keys, ObjIntConsumer<ByteBuffer> putKey, DataOutputStream out)
            throws IOException {
        ByteBuffer block = ByteBuffer.allocate(BLOCK_KEYS * TAIL_BYTES);
        for (int start = 0; start < keys.count(); start += BLOCK_KEYS) {
            block.clear();
            for (int index = start; index < Math.min(keys.count(), start + BLOCK_KEYS); index++) {
                putKey.accept(block, index);
            }
            out.write(block.array(), 0, block.position());
        }
    }

    void search(DiskCache.OpenEntry index, long rows, SortedKeys wanted, Hits hits) throws IOException {
        for (long first = 0; first < rows; first += SEGMENT_ROWS) {
            int segmentRows = (int) Math.min(SEGMENT_ROWS, rows - first);
            boolean dense = wanted.count() > blocksOf(segmentRows) / 4;
            search(
                    new Segment(index, bytesOf(first), segmentRows, dense ? LARGEST_WINDOW_KEYS : BLOCK_KEYS),
                    wanted,
                    hits);
        }
    }

    private void search(Segment segment, SortedKeys wanted, Hits hits) throws IOException {
        int blocks = blocksOf(segment.rows());
        read(segment, segment.start(), blockStarts, blocks);
        windowEnd = 0;
        tailsStart = -1;
        int block = 0;
        for (int key = 0; key < wanted.count(); key++) {
            int prefix = wanted.prefix(key);
            while (block + 1 < blocks && blockStarts[block + 1] < prefix) {
                block++;
            }
            long ceiling = block + 1 < blocks ? blockStarts[block + 1] : Integer.MAX_VALUE;
            for (int at = firstNotBelow(prefix, segment, block, ceiling);
                    at < segment.rows() && prefixAt(segment, at) == prefix;
                    at++) {
                ByteBuffer tail = tailAt(segment, at);
                if (tail.getLong() == wanted.rest(key)) {
                    hits.add(tail.getInt(), wanted.ordinal(key));
                }
            }
        }
    }

    /** Digests are evenly spread, so a prefix says within a few places where it is. */
    private int firstNotBelow(int prefix, Segment segment, int block, long ceiling) throws IOException {
        int start = block * BLOCK_KEYS;
        int end = Math.min(segment.rows(), start + BLOCK_KEYS);
        long floor = blockStarts[block];
        prefixAt(segment, start);
        int at = start + (int) (Math.max(0, prefix - floor) * (end - start) / (ceiling - floor + 1));
        while (at > start && window[at - 1 - windowStart] >= prefix) {
            at--;
        }
        while (at < end && window[at - windowStart] < prefix) {
            at++;
        }
        return at;
    }

    /** A window begins and ends with a block. */
    private int prefixAt(Segment segment, int at) throws IOException {
        if (at < windowStart || at >= windowEnd) {
            windowStart = at / BLOCK_KEYS * BLOCK_KEYS;
            windowEnd = Math.min(segment.rows(), windowStart + segment.windowKeys());
            read(segment, segment.prefixes() + (long) Integer.BYTES * windowStart, window, windowEnd - windowStart);
        }
        return window[at - windowStart];
    }

    private ByteBuffer tailAt(Segment segment, int at) throws IOException {
        int start = at / BLOCK_KEYS * BLOCK_KEYS;
        if (start != tailsStart) {
            int bytes = TAIL_BYTES * Math.min(BLOCK_KEYS, segment.rows() - start);
            segment.index()
                    .read(
                            segment.tails() + (long) TAIL_BYTES * start,
                            tails.clear().limit(bytes));
            tailsStart = start;
        }
        return tails.position(TAIL_BYTES * (at - start));
    }

    private void read(Segment segment, long position, int[] into, int count) throws IOException {
        segment.index()
                .read(position, buffer.clear().limit(count * Integer.BYTES))
                .asIntBuffer()
                .get(into, 0, count);
    }
}
