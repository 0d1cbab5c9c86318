package dev.landfall.store.s3;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ObjIntConsumer;
import software.amazon.awssdk.core.sync.RequestBody;

/** One part of an upload. It grows by small blocks, so it never copies what it holds and a small object costs little. */
final class PartBuffer {
    static final int CAPACITY = 8 << 20;
    private static final int BLOCK = 32 << 10;

    private final List<byte[]> blocks = new ArrayList<>();
    private int size;

    int size() {
        return size;
    }

    /** Takes some of the bytes, and gives their count. The buffer must not be full. */
    int add(byte[] source, int offset, int length) {
        if (size / BLOCK == blocks.size()) {
            blocks.add(new byte[BLOCK]);
        }
        int taken = Math.min(length, BLOCK - size % BLOCK);
        System.arraycopy(source, offset, blocks.get(size / BLOCK), size % BLOCK, taken);
        size += taken;
        return taken;
    }

    /** Visits each block with the count of its bytes that are in use. */
    void forEachBlock(ObjIntConsumer<byte[]> visitor) {
        for (int start = 0; start < size; start += BLOCK) {
            visitor.accept(blocks.get(start / BLOCK), Math.min(BLOCK, size - start));
        }
    }

    MessageDigest update(MessageDigest digest) {
        forEachBlock((block, length) -> digest.update(block, 0, length));
        return digest;
    }

    /** A view that the SDK can read again for a retry. */
    RequestBody body(String contentType) {
        return RequestBody.fromContentProvider(this::stream, size, contentType);
    }

    /** Keeps the blocks for the next part. */
    void reset() {
        size = 0;
    }

    void release() {
        reset();
        blocks.clear();
    }

    private InputStream stream() {
        List<InputStream> streams = new ArrayList<>();
        forEachBlock((block, length) -> streams.add(new ByteArrayInputStream(block, 0, length)));
        return new SequenceInputStream(Collections.enumeration(streams));
    }
}
