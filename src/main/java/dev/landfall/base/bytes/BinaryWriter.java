package dev.landfall.base.bytes;

import static dev.landfall.base.bytes.LittleEndian.INTS;
import static dev.landfall.base.bytes.LittleEndian.LONGS;

import dev.landfall.base.BadValueException;
import dev.landfall.base.Limits;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A reusable, growing buffer that takes Avro binary and raw bytes. */
public final class BinaryWriter {
    private static final int MAX_VARINT_BYTES = 10;
    private static final int SHORT_BYTES = 2 * Long.BYTES;
    private static final int MAX_BYTES = Integer.MAX_VALUE - 128;

    /** The longest string whose length is encoded in one byte. */
    private static final int MAX_SHORT_STRING = 63;

    /** From this size a buffer grows by a quarter, since the old and the new array must fit the heap together. */
    private static final int LARGE_BYTES = 4 << 20;

    /** How much a draining buffer gathers, and how much of a long value is handled at a time. */
    public static final int SLICE_BYTES = 1 << 18;

    /** More than any write reserves without using it. */
    private static final int SPARE_BYTES = 64;

    private final int limit;
    private final @Nullable Consumer<BinaryWriter> drain;
    private byte[] bytes;
    private int size;

    public BinaryWriter() {
        this(256);
    }

    public BinaryWriter(int capacity) {
        this(capacity, MAX_BYTES, null);
    }

    private BinaryWriter(int capacity, int limit, @Nullable Consumer<BinaryWriter> drain) {
        this.bytes = new byte[capacity];
        this.limit = limit;
        this.drain = drain;
    }

    /** One that refuses a record before it grows past the limit, which is one of those in {@link Limits}. */
    public static BinaryWriter forRecord(int limit) {
        return new BinaryWriter(256, limit, null);
    }

    /** One that hands what it holds to {@code drain}, and empties, at each {@link #drainIfFull} that finds it full. */
    public static BinaryWriter draining(Consumer<BinaryWriter> drain) {
        return new BinaryWriter(1 << 12, MAX_BYTES, drain);
    }

    /** To be called where the caller, and its callers, remember no position in the buffer. */
    public void drainIfFull() {
        if (size >= SLICE_BYTES) {
            drain();
        }
    }

    /** Does nothing unless the buffer is {@link #draining}. */
    public void drain() {
        if (drain != null) {
            drain.accept(this);
            size = 0;
        }
    }

    /** {@link #writeRaw} for a value of any length, with {@link #drainIfFull} between its slices. */
    public void writeSliced(byte[] source, int from, int length) {
        int done = 0;
        for (; drain != null && length - done > SLICE_BYTES; done += SLICE_BYTES) {
            writeRaw(source, from + done, SLICE_BYTES);
            drain();
        }
        writeRaw(source, from + done, length - done);
        drainIfFull();
    }

    /** The backing array, valid up to {@link #size} and until the next write. */
    public byte[] array() {
        return bytes;
    }

    public int size() {
        return size;
    }

    /** A new reader of what has been written, valid until the next write. */
    public BinaryReader reader() {
        return new BinaryReader().reset(bytes, 0, size);
    }

    /** Forgets all but the first {@code newSize} bytes. */
    public void truncate(int newSize) {
        size = newSize;
    }

    /** Empties the buffer, and lets go of its array if one large value has grown it past {@code keptCapacity}. */
    public void clear(int keptCapacity) {
        size = 0;
        if (bytes.length > keptCapacity) {
            bytes = new byte[256];
        }
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** Adds {@code count} bytes for the caller to fill in {@link #array}, and gives the position of the first. */
    public int reserve(int count) {
        ensure(count);
        size += count;
        return size - count;
    }

    public void writeByte(int value) {
        ensure(1);
        bytes[size++] = (byte) value;
    }

    public void writeRaw(byte[] source) {
        writeRaw(source, 0, source.length);
    }

    public void writeRaw(byte[] source, int from, int length) {
        int at = reserve(length);
        if (length <= SHORT_BYTES && from <= source.length - SHORT_BYTES && at <= bytes.length - SHORT_BYTES) {
            // Two 8-byte moves are cheaper than arraycopy for a short value. The excess bytes that they copy lie beyond
            // size, where the next write replaces them.
            long first = (long) LONGS.get(source, from);
            long second = (long) LONGS.get(source, from + Long.BYTES);
            LONGS.set(bytes, at, first);
            LONGS.set(bytes, at + Long.BYTES, second);
        } else {
            System.arraycopy(source, from, bytes, at, length);
        }
    }

    public void writeBoolean(boolean value) {
        writeByte(value ? 1 : 0);
    }

    /** Writes an Avro int or long: they have one encoding. */
    public void writeLong(long value) {
        writeUnsigned((value << 1) ^ (value >> 63));
    }

    /** Writes seven bits a byte, lowest first. */
    public void writeUnsigned(long value) {
        ensure(MAX_VARINT_BYTES);
        int at = size;
        long rest = value;
        while ((rest & ~0x7fL) != 0) {
            bytes[at++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[at] = (byte) rest;
        size = at + 1;
    }

    public void writeLittleEndianInt(int value) {
        int at = reserve(Integer.BYTES);
        INTS.set(bytes, at, value);
    }

    public void writeLittleEndianLong(long value) {
        int at = reserve(Long.BYTES);
        LONGS.set(bytes, at, value);
    }

    public void writeFloat(float value) {
        writeLittleEndianInt(Float.floatToRawIntBits(value));
    }

    public void writeDouble(double value) {
        writeLittleEndianLong(Double.doubleToRawLongBits(value));
    }

    public void writeBytes(byte[] source) {
        writeBytes(source, 0, source.length);
    }

    /** Writes a length and the bytes. */
    public void writeBytes(byte[] source, int from, int length) {
        writeLong(length);
        writeRaw(source, from, length);
    }

    /** Writes a length and UTF-8. Refuses an unpaired surrogate, which the JDK would turn into a question mark. */
    public void writeString(String text) {
        if (text.length() > MAX_SHORT_STRING || !writeShortAscii(text)) {
            writeAnyString(text);
        }
    }

    /** The common case, in one pass and with no copy. Gives false, and writes nothing, if the text is not ASCII. */
    private boolean writeShortAscii(String text) {
        int length = text.length();
        ensure(length + 1);
        byte[] target = bytes;
        int start = size + 1;
        int seen = 0;
        for (int i = 0; i < length; i++) {
            char next = text.charAt(i);
            seen |= next;
            target[start + i] = (byte) next;
        }
        if (seen >= 0x80) {
            return false;
        }
        target[size] = (byte) (length << 1);
        size = start + length;
        return true;
    }

    private void writeAnyString(String text) {
        if (text.length() > SLICE_BYTES) {
            writeLongString(text);
            return;
        }
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
        boolean maybeReplaced = utf8.length != text.length() || containsQuestionMark(utf8);
        if (maybeReplaced) {
            requirePairedSurrogates(text);
        }
        writeBytes(utf8);
    }

    /** Encodes a slice at a time, where the JDK would make up to four more copies of the text. */
    private void writeLongString(String text) {
        requirePairedSurrogates(text);
        long length = text.chars()
                .mapToLong(c -> c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate((char) c) ? 2 : 3)
                .sum();
        writeLong(length);
        ensure((int) Math.min(Integer.MAX_VALUE, length));
        for (int from = 0; from < text.length(); ) {
            int to = Math.min(text.length() - from, SLICE_BYTES) + from;
            to += Character.isHighSurrogate(text.charAt(to - 1)) ? 1 : 0;
            writeRaw(text.substring(from, to).getBytes(StandardCharsets.UTF_8));
            from = to;
        }
    }

    private static boolean containsQuestionMark(byte[] utf8) {
        for (byte b : utf8) {
            if (b == '?') {
                return true;
            }
        }
        return false;
    }

    private static void requirePairedSurrogates(String text) {
        for (int i = 0; i < text.length(); ) {
            int codePoint = text.codePointAt(i);
            if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                throw new BadValueException(
                        "the text has half a surrogate pair at index " + i + ", which UTF-8 cannot hold");
            }
            i += Character.charCount(codePoint);
        }
    }

    private void ensure(int count) {
        if (count > bytes.length - size) {
            grow(count);
        }
    }

    private void grow(int count) {
        long needed = (long) size + count;
        long most = (long) limit + SPARE_BYTES;
        if (needed > most) {
            throw limit == MAX_BYTES ? new BadValueException("the value is larger than 2 GiB") : Limits.tooLarge(limit);
        }
        long usual = bytes.length < LARGE_BYTES ? 2L * bytes.length : bytes.length / 4L * 5;
        // The margin is for the small values that follow a large one.
        bytes = Arrays.copyOf(bytes, (int) Math.min(most, Math.max(needed + needed / 64, usual)));
    }
}
