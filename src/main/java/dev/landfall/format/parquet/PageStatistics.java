package dev.landfall.format.parquet;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.base.bytes.LittleEndian;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Finds a page's least and greatest values, and shows parquet-java only those. */
final class PageStatistics {
    private static final int LONGEST_BOUND = 1 << 16;
    private static final byte[] HIGHEST_CHARACTER =
            Character.toString(Character.MAX_CODE_POINT).getBytes(StandardCharsets.UTF_8);

    private PageStatistics() {}

    /** Gives the bytes that the statistics now hold on to. */
    static int update(Statistics<?> statistics, PrimitiveTypeName physical, PlainValues values) {
        if (values.count == 0) {
            return 0;
        }
        switch (physical) {
            case BOOLEAN -> booleans(statistics, values);
            case INT32 -> ints(statistics, values);
            case INT64 -> longs(statistics, values);
            case FLOAT -> floats(statistics, values);
            case DOUBLE -> doubles(statistics, values);
            default -> {
                return binaries(statistics, values, physical == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY);
            }
        }
        return 0;
    }

    /**
     * For every page of a chunk that has a NaN. Bounds leave NaN out, so an engine that sorts it above all numbers
     * would skip rows that match. The chunk's bounds are merged from its pages', so no page may keep its own.
     */
    static Statistics<?> countsOnly(Statistics<?> page) {
        Statistics<?> counts = Statistics.createStats(page.type());
        counts.incrementNumNulls(page.getNumNulls());
        counts.incrementNanCount(page.getNanCount());
        return counts;
    }

    private static void booleans(Statistics<?> statistics, PlainValues values) {
        int all = 1;
        int any = 0;
        for (int i = 0; i < values.count; i++) {
            all &= values.bytes[i];
            any |= values.bytes[i];
        }
        statistics.updateStats(all == 1);
        statistics.updateStats(any == 1);
    }

    private static void ints(Statistics<?> statistics, PlainValues values) {
        int min = Integer.MAX_VALUE;
        int max = Integer.MIN_VALUE;
        for (int i = 0; i < values.count; i++) {
            int value = (int) LittleEndian.INTS.get(values.bytes, i * Integer.BYTES);
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        statistics.updateStats(min);
        statistics.updateStats(max);
    }

    private static void longs(Statistics<?> statistics, PlainValues values) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < values.count; i++) {
            long value = (long) LittleEndian.LONGS.get(values.bytes, i * Long.BYTES);
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        statistics.updateStats(min);
        statistics.updateStats(max);
    }

    /** parquet-java has rules for NaN and the two zeros, so it sees every value. */
    private static void floats(Statistics<?> statistics, PlainValues values) {
        for (int i = 0; i < values.count; i++) {
            statistics.updateStats(Float.intBitsToFloat((int) LittleEndian.INTS.get(values.bytes, i * Float.BYTES)));
        }
    }

    private static void doubles(Statistics<?> statistics, PlainValues values) {
        for (int i = 0; i < values.count; i++) {
            statistics.updateStats(
                    Double.longBitsToDouble((long) LittleEndian.LONGS.get(values.bytes, i * Double.BYTES)));
        }
    }

    /** Compares the first eight bytes as one number, and the rest only on a tie. */
    private static int binaries(Statistics<?> statistics, PlainValues values, boolean signed) {
        long flip = signed ? 0 : Long.MIN_VALUE;
        long minHead = Long.reverseBytes(values.head(values.prefix, values.length(0))) ^ flip;
        long maxHead = minHead;
        int min = 0;
        int max = 0;
        int at = 0;
        for (int i = 0; i < values.count; i++) {
            int length = values.length(at);
            long head = Long.reverseBytes(values.head(at + values.prefix, length)) ^ flip;
            if (head < minHead || (head == minHead && compareTied(values, at, min) < 0)) {
                minHead = head;
                min = at;
            } else if (head > maxHead || (head == maxHead && compareTied(values, at, max) > 0)) {
                maxHead = head;
                max = at;
            }
            at += values.prefix + length;
        }
        byte[] lower = bound(values, min, false);
        byte[] upper = bound(values, max, true);
        statistics.updateStats(Binary.fromConstantByteArray(lower));
        statistics.updateStats(Binary.fromConstantByteArray(upper));
        return lower.length + upper.length;
    }

    private static int compareTied(PlainValues values, int first, int second) {
        int firstLength = values.length(first);
        int secondLength = values.length(second);
        if (firstLength <= Long.BYTES || secondLength <= Long.BYTES) {
            return firstLength - secondLength;
        }
        int a = first + values.prefix;
        int b = second + values.prefix;
        return Arrays.compareUnsigned(values.bytes, a, a + firstLength, values.bytes, b, b + secondLength);
    }

    /**
     * The value, or a shorter bound for a huge one, of which the file keeps only the start anyway. The cut falls between
     * two characters. An upper bound ends in the highest character, in place of a lower one.
     */
    private static byte[] bound(PlainValues values, int at, boolean upper) {
        int from = at + values.prefix;
        int end = from + values.length(at);
        for (int cut = from + LONGEST_BOUND; cut < end; cut++) {
            int next = values.bytes[cut] & 0xff;
            if (next < 0x80 || (next >= 0xc0 && next < (HIGHEST_CHARACTER[0] & 0xff))) {
                BinaryWriter bound = new BinaryWriter();
                bound.writeRaw(values.bytes, from, cut - from);
                bound.writeRaw(HIGHEST_CHARACTER, 0, upper ? HIGHEST_CHARACTER.length : 0);
                return bound.toByteArray();
            }
        }
        return Arrays.copyOfRange(values.bytes, from, end);
    }
}
