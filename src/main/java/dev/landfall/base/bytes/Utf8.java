package dev.landfall.base.bytes;

import static dev.landfall.base.bytes.LittleEndian.HIGH_BITS;
import static dev.landfall.base.bytes.LittleEndian.LONGS;

import dev.landfall.base.BadValueException;

/** Checks UTF-8 in place. The JDK's decoders either allocate or replace what is malformed. */
public final class Utf8 {
    private Utf8() {}

    public static void require(byte[] bytes, int from, int to) {
        if (!isValid(bytes, from, to)) {
            throw new BadValueException("a string is not valid UTF-8; fix the producer, or declare the field as bytes");
        }
    }

    public static boolean isValid(byte[] bytes, int from, int to) {
        return (to >= Long.BYTES && isAscii(bytes, from, to)) || isValidByteByByte(bytes, from, to);
    }

    /**
     * Checks eight bytes at a time. The last read ends exactly at {@code to}, which must therefore be at least 8. If
     * the text is shorter than eight bytes, that read starts before it, and those bytes are shifted out.
     */
    private static boolean isAscii(byte[] bytes, int from, int to) {
        int before = Math.max(0, Long.BYTES - (to - from));
        long seen = from == to ? 0 : (long) LONGS.get(bytes, to - Long.BYTES) >>> (before * Byte.SIZE);
        for (int i = from; i < to - Long.BYTES; i += Long.BYTES) {
            seen |= (long) LONGS.get(bytes, i);
        }
        return (seen & HIGH_BITS) == 0;
    }

    private static boolean isValidByteByByte(byte[] bytes, int from, int to) {
        int i = from;
        while (i < to) {
            int lead = bytes[i++] & 0xff;
            if (lead < 0x80) {
                continue;
            }
            int more = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
            if (lead < 0xc2 || lead > 0xf4 || i + more > to) {
                return false;
            }
            // The second byte's range rules out overlong forms, surrogates and code points past U+10FFFF.
            int second = bytes[i] & 0xff;
            int lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
            int highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
            if (second < lowest || second > highest) {
                return false;
            }
            for (int k = 1; k < more; k++) {
                if ((bytes[i + k] & 0xc0) != 0x80) {
                    return false;
                }
            }
            i += more;
        }
        return true;
    }
}
