package dev.landfall.format.parquet;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.base.bytes.LittleEndian;

/** A page's values in Parquet's plain encoding: each of one width, or each after its 4-byte length. */
final class PlainValues {

    /** At least eight bytes follow the last value, so a long can be read at any value. */
    final byte[] bytes;

    final int count;

    /** The bytes before each value that give its length. */
    final int prefix;

    private final int width;

    /** @param width 0 for values of any length */
    PlainValues(BinaryWriter values, int count, int width) {
        values.truncate(values.reserve(Long.BYTES));
        this.bytes = values.array();
        this.count = count;
        this.width = width;
        this.prefix = width == 0 ? Integer.BYTES : 0;
    }

    /** The length of the value whose prefix starts at {@code at}. */
    int length(int at) {
        return width == 0 ? (int) LittleEndian.INTS.get(bytes, at) : width;
    }

    /** Up to eight bytes from {@code from}, the first one lowest, and zeros for those past {@code length}. */
    long head(int from, int length) {
        long all = (long) LittleEndian.LONGS.get(bytes, from);
        return length >= Long.BYTES ? all : all & ((1L << (length << 3)) - 1);
    }
}
