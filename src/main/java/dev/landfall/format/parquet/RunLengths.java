package dev.landfall.format.parquet;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.base.bytes.LittleEndian;

/** Parquet's mix of run lengths and bit packing, for levels and dictionary numbers. */
final class RunLengths {
    private static final int GROUP = 8;

    private RunLengths() {}

    static int bitWidth(int max) {
        return Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(max));
    }

    /** Packed values come in groups of eight, so a run can start only where a group would. */
    static void encode(int[] values, int count, int bitWidth, BinaryWriter out) {
        int packFrom = 0;
        int at = 0;
        while (at < count) {
            int end = at + 1;
            while (end < count && values[end] == values[at]) {
                end++;
            }
            if (end - at < 2 * GROUP) {
                at += GROUP;
                continue;
            }
            writePacked(values, packFrom, at, bitWidth, out);
            out.writeUnsigned((long) (end - at) << 1);
            for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
                out.writeByte(values[at] >>> shift);
            }
            at = end;
            packFrom = end;
        }
        writePacked(values, packFrom, count, bitWidth, out);
    }

    private static void writePacked(int[] values, int from, int to, int bitWidth, BinaryWriter out) {
        if (from < to) {
            out.writeUnsigned((long) groups(to - from) << 1 | 1);
            pack(values, from, to, bitWidth, out);
        }
    }

    /** Packs values lowest bit first, and fills the last group with zeros. */
    static void pack(int[] values, int from, int to, int bitWidth, BinaryWriter out) {
        int at = out.reserve(groups(to - from) * bitWidth);
        int end = out.size();
        byte[] bytes = out.array();
        long pending = 0;
        int bits = 0;
        for (int i = from; i < to; i++) {
            pending |= (long) values[i] << bits;
            bits += bitWidth;
            if (bits >= Integer.SIZE) {
                LittleEndian.INTS.set(bytes, at, (int) pending);
                at += Integer.BYTES;
                pending >>>= Integer.SIZE;
                bits -= Integer.SIZE;
            }
        }
        for (; at < end; at++) {
            bytes[at] = (byte) pending;
            pending >>>= Byte.SIZE;
        }
    }

    private static int groups(int count) {
        return (count + GROUP - 1) / GROUP;
    }
}
