package dev.landfall.base.bytes;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Connect gives bytes as a {@code byte[]} or as a {@link ByteBuffer}. */
public final class Bytes {
    private Bytes() {}

    /** The array itself, a copy of what remains in a buffer, or null for any other value. */
    public static byte @Nullable [] of(@Nullable Object value) {
        if (value instanceof ByteBuffer buffer) {
            byte[] copy = new byte[buffer.remaining()];
            buffer.get(buffer.position(), copy);
            return copy;
        }
        return value instanceof byte[] array ? array : null;
    }
}
