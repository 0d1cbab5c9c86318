package dev.landfall.row.value;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.base.bytes.LittleEndian;

/** The quick way to quote text that needs no escapes, as most does not: copied and checked eight bytes at a time. */
public final class QuotedText {

    private static final long ONES = 0x0101010101010101L;

    private QuotedText() {}

    /**
     * Writes the text between quotes, or writes nothing and gives false. It always gives false for text with the quote,
     * the escape or a control character, and for very long text.
     */
    public static boolean tryWrite(byte[] text, int from, int to, byte quote, byte escape, BinaryWriter out) {
        if (to + Long.BYTES > text.length || to - from > BinaryWriter.SLICE_BYTES) {
            return false;
        }
        int length = to - from;
        int start = out.reserve(length + 2 + Long.BYTES);
        byte[] target = out.array();
        long quotes = ONES * quote;
        long escapes = ONES * escape;
        long found = 0;
        for (int i = 0; i < length; i += Long.BYTES) {
            long word = (long) LittleEndian.LONGS.get(text, from + i);
            LittleEndian.LONGS.set(target, start + 1 + i, word);
            long marks = below(word, ' ') | below(word ^ quotes, 1) | below(word ^ escapes, 1);
            found |= length - i >= Long.BYTES ? marks : marks & ((1L << ((length - i) << 3)) - 1);
        }
        target[start] = quote;
        target[start + 1 + length] = quote;
        out.truncate(found == 0 ? start + length + 2 : start);
        return found == 0;
    }

    /** Sets the high bit of the first byte that is below {@code bound}, and of none before it. */
    private static long below(long word, int bound) {
        return (word - ONES * bound) & ~word & LittleEndian.HIGH_BITS;
    }
}
