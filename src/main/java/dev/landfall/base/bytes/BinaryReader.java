package dev.landfall.base.bytes;

import static dev.landfall.base.bytes.LittleEndian.HIGH_BITS;
import static dev.landfall.base.bytes.LittleEndian.INTS;
import static dev.landfall.base.bytes.LittleEndian.LONGS;

import dev.landfall.base.BadValueException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * A reusable cursor over Avro binary. It never reads past its limit and never allocates more than the bytes it was
 * given. Malformed input throws {@link BadValueException}.
 */
public final class BinaryReader {

    private byte[] bytes = {};
    private int position;
    private int limit;

    public BinaryReader reset(byte[] source, int from, int to) {
        bytes = source;
        position = from;
        limit = to;
        return this;
    }

    public byte[] array() {
        return bytes;
    }

    public int position() {
        return position;
    }

    /** Moves to a position that an earlier read passed. */
    public void seek(int earlierPosition) {
        position = earlierPosition;
    }

    public int remaining() {
        return limit - position;
    }

    public boolean readBoolean() {
        byte value = bytes[skip(1)];
        if ((value & ~1) != 0) {
            throw new BadValueException("a boolean is stored as " + value + ", not as 0 or 1");
        }
        return value == 1;
    }

    public int readInt() {
        long value = readLong();
        if (value != (int) value) {
            throw new BadValueException(value + " does not fit an int");
        }
        return (int) value;
    }

    public long readLong() {
        if (position < limit) {
            int first = bytes[position];
            if (first >= 0) {
                position++;
                return (first >>> 1) ^ -(first & 1);
            }
        }
        return readLongOfSeveralBytes();
    }

    /**
     * Decodes a varint of up to eight bytes without a loop, because the processor mispredicts a loop's end whenever the
     * length changes. The first byte with a clear top bit is the last; the three shifts then squeeze out the top bits.
     */
    private long readLongOfSeveralBytes() {
        long word = position <= bytes.length - Long.BYTES ? (long) LONGS.get(bytes, position) : HIGH_BITS;
        long ends = ~word & HIGH_BITS;
        int length = (Long.numberOfTrailingZeros(ends) >>> 3) + 1;
        if (ends == 0 || length > remaining()) {
            return readLongByteByByte();
        }
        position += length;
        long zigzag = word & (ends ^ (ends - 1));
        zigzag = (zigzag & 0x007f007f007f007fL) | (zigzag & 0x7f007f007f007f00L) >>> 1;
        zigzag = (zigzag & 0x00003fff00003fffL) | (zigzag & 0x3fff00003fff0000L) >>> 2;
        zigzag = (zigzag & 0x000000000fffffffL) | (zigzag & 0x0fffffff00000000L) >>> 4;
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    private long readLongByteByByte() {
        long zigzag = 0;
        int at = position;
        for (int shift = 0; at < limit; shift += 7) {
            byte next = bytes[at++];
            if (shift == 63 && (next & ~1) != 0) {
                throw new BadValueException("a number is longer than 64 bits");
            }
            zigzag |= (next & 0x7fL) << shift;
            if (next >= 0) {
                position = at;
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
        throw endsEarly();
    }

    public float readFloat() {
        return Float.intBitsToFloat((int) INTS.get(bytes, skip(Float.BYTES)));
    }

    public double readDouble() {
        return Double.longBitsToDouble(readLittleEndianLong());
    }

    public long readLittleEndianLong() {
        return (long) LONGS.get(bytes, skip(Long.BYTES));
    }

    /** Reads the length of a string or of bytes, and checks that so many follow. */
    public int readLength() {
        long length = readLong();
        if (length < 0 || length > remaining()) {
            throw new BadValueException("a length of " + length + " is given, but " + remaining() + " bytes follow");
        }
        return (int) length;
    }

    /** Reads the index of a union's branch or an enum's symbol. */
    public int readIndex(int choices) {
        long index = readLong();
        if (index < 0 || index >= choices) {
            throw new BadValueException("choice " + index + " is given, but the schema has only " + choices);
        }
        return (int) index;
    }

    /** Reads the item count of the next block of an array or map; 0 ends it. The caller must bound the count. */
    public long readBlockCount() {
        long count = readLong();
        if (count >= 0) {
            return count;
        }
        readLength();
        return count == Long.MIN_VALUE ? Long.MAX_VALUE : -count;
    }

    /** Passes {@code count} bytes and gives the position of the first. */
    public int skip(int count) {
        if (count > remaining()) {
            throw endsEarly();
        }
        position += count;
        return position - count;
    }

    public byte[] readFixed(int size) {
        int from = skip(size);
        return Arrays.copyOfRange(bytes, from, position);
    }

    public byte[] readBytes() {
        return readFixed(readLength());
    }

    /** Passes a string, checks that it is UTF-8, and gives the position of its first byte. */
    public int skipString() {
        int from = skip(readLength());
        Utf8.require(bytes, from, position);
        return from;
    }

    public String readString() {
        int from = skip(readLength());
        String text = new String(bytes, from, position - from, StandardCharsets.UTF_8);
        // The JDK marks what is malformed with U+FFFD, and finds at no cost that Latin-1 text has none.
        if (text.indexOf('\uFFFD') >= 0) {
            Utf8.require(bytes, from, position);
        }
        return text;
    }

    private static BadValueException endsEarly() {
        return new BadValueException("the data ends in the middle of a value");
    }
}
