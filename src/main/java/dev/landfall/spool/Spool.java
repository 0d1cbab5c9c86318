package dev.landfall.spool;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.base.bytes.LittleEndian;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A growing sequence of frames, each after its length: the older ones in a file, the newer ones in memory. It holds no
 * file open, so a task can have thousands. Only {@link #openReader} may be called from outside the task's thread.
 */
public final class Spool {

    private static final int SMALLEST_CHUNK = 1 << 10;

    /** Whole frames. {@code address} counts from the start of the spool. */
    static final class Chunk {
        final byte[] bytes;
        final long address;
        int used;

        Chunk(byte[] bytes, long address) {
            this.bytes = bytes;
            this.address = address;
        }
    }

    private final SpoolSpace space;
    private final List<Chunk> chunks = new ArrayList<>();
    private @Nullable Chunk tail;
    private @Nullable Path file;
    private long size;
    private long memoryBytes;
    private long diskBytes;
    private boolean beingRead;

    Spool(SpoolSpace space) {
        this.space = space;
    }

    void append(BinaryWriter head, byte[] body, int from, int length) {
        int frame = Integer.BYTES + head.size() + length;
        Chunk chunk = tail;
        if (chunk == null || frame > chunk.bytes.length - chunk.used) {
            chunk = addChunk(frame);
        }
        LittleEndian.INTS.set(chunk.bytes, chunk.used, frame - Integer.BYTES);
        System.arraycopy(head.array(), 0, chunk.bytes, chunk.used + Integer.BYTES, head.size());
        System.arraycopy(body, from, chunk.bytes, chunk.used + frame - length, length);
        chunk.used += frame;
        size += frame;
    }

    /** Chunks grow with the spool, so that a quiet table costs little and a busy one allocates seldom. */
    private Chunk addChunk(int frame) {
        int capacity =
                (int) Math.max(frame, Math.min(SpoolSpace.FULL_CHUNK_BYTES, Math.max(SMALLEST_CHUNK, memoryBytes / 2)));
        Chunk chunk = new Chunk(space.allocate(capacity), size);
        chunks.add(chunk);
        tail = chunk;
        memoryBytes += capacity;
        return chunk;
    }

    public long size() {
        return size;
    }

    /** The memory that {@link #spill} would free. */
    synchronized long spillableBytes() {
        return beingRead ? 0 : memoryBytes;
    }

    synchronized void spill() throws IOException {
        if (beingRead || chunks.isEmpty()) {
            return;
        }
        if (file == null) {
            file = space.newFile();
        }
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            for (Chunk chunk : chunks) {
                for (int done = 0; done < chunk.used; ) {
                    int slice = Math.min(chunk.used - done, SpoolSpace.FULL_CHUNK_BYTES);
                    done += channel.write(ByteBuffer.wrap(chunk.bytes, done, slice), chunk.address + done);
                }
            }
        }
        space.accountDisk(size - diskBytes);
        diskBytes = size;
        dropChunks();
    }

    synchronized SpoolReader openReader() {
        beingRead = true;
        return new SpoolReader(file, diskBytes, List.copyOf(chunks));
    }

    /** Gives back the memory and the disk space. No reader may be open, and the spool is of no use after. */
    public synchronized void release() {
        space.accountDisk(-diskBytes);
        diskBytes = 0;
        dropChunks();
        space.forget(this);
        if (file != null) {
            try {
                Files.deleteIfExists(file);
            } catch (IOException e) {
                throw space.failure(e);
            }
        }
    }

    private void dropChunks() {
        chunks.forEach(chunk -> space.free(chunk.bytes));
        chunks.clear();
        tail = null;
        memoryBytes = 0;
    }
}
