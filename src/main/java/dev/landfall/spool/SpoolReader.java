package dev.landfall.spool;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.LittleEndian;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a spool's frames, in order or by address. */
final class SpoolReader implements AutoCloseable {
    private static final int SCAN_BYTES = 1 << 18;
    private static final int LOOKUP_BYTES = 1 << 10;
    private static final byte[] NONE = {};

    private final @Nullable Path file;
    private final long diskBytes;
    private final List<Spool.Chunk> chunks;
    private final long size;
    private @Nullable FileChannel channel;
    private byte[] buffer = NONE;

    /** The part of the spool at hand: a chunk, or the buffer. */
    private byte[] window = NONE;

    private long windowStart;
    private long windowEnd;
    private long address;
    private long nextAddress;

    SpoolReader(@Nullable Path file, long diskBytes, List<Spool.Chunk> chunks) {
        this.file = file;
        this.diskBytes = diskBytes;
        this.chunks = chunks;
        this.size = diskBytes + chunks.stream().mapToLong(chunk -> chunk.used).sum();
    }

    boolean next(BinaryReader into) {
        if (nextAddress == size) {
            return false;
        }
        read(nextAddress, SCAN_BYTES, into);
        return true;
    }

    void readAt(long frame, BinaryReader into) {
        read(frame, LOOKUP_BYTES, into);
    }

    long address() {
        return address;
    }

    private void read(long frame, int readAhead, BinaryReader into) {
        if (frame < windowStart || frame + Integer.BYTES > windowEnd) {
            load(frame, readAhead);
        }
        int length = Integer.BYTES + (int) LittleEndian.INTS.get(window, (int) (frame - windowStart));
        if (frame + length > windowEnd) {
            load(frame, Math.max(readAhead, length));
        }
        int at = (int) (frame - windowStart);
        into.reset(window, at + Integer.BYTES, at + length);
        address = frame;
        nextAddress = frame + length;
    }

    private void load(long from, int wanted) {
        if (from >= diskBytes) {
            Spool.Chunk chunk = chunkAt(from);
            window = chunk.bytes;
            windowStart = chunk.address;
            windowEnd = chunk.address + chunk.used;
            return;
        }
        int length = (int) Math.min(wanted, diskBytes - from);
        if (buffer.length < length) {
            // The old buffer may be huge too, so it goes first.
            dropBuffer();
            buffer = new byte[length];
        }
        try {
            if (channel == null) {
                channel = FileChannel.open(Objects.requireNonNull(file));
            }
            for (int done = 0; done < length; ) {
                int slice = Math.min(length - done, SpoolSpace.FULL_CHUNK_BYTES);
                int read = channel.read(ByteBuffer.wrap(buffer, done, slice), from + done);
                if (read < 0) {
                    throw new EOFException("it is shorter than it was written");
                }
                done += read;
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
        window = buffer;
        windowStart = from;
        windowEnd = from + length;
    }

    private void dropBuffer() {
        buffer = NONE;
        window = NONE;
    }

    private Spool.Chunk chunkAt(long position) {
        int low = 0;
        int high = chunks.size() - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (chunks.get(middle).address <= position) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return chunks.get(low);
    }

    private UncheckedIOException unreadable(IOException cause) {
        return new UncheckedIOException(
                "Cannot read the buffer file " + file + " (" + cause + "). Keep other programs out of buffer.dir and"
                        + " restart the task; it reads the rows from Kafka again.",
                cause);
    }

    @Override
    public void close() {
        dropBuffer();
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
    }
}
