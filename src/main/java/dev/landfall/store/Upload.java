package dev.landfall.store;

import java.io.OutputStream;
import java.util.Objects;

/**
 * An object being written, by one thread at a time, in bounded memory. It appears at {@link #finish}.
 *
 * <p>After a {@link StoreException} from {@link #take} or {@link #finish}, that call may be repeated if the upload
 * {@linkplain #isOpen is still open}. If it is not, the writer closes it and starts another.
 */
public abstract class Upload extends OutputStream {
    /** What was stored. {@code sha256} is lower-case hex. */
    public record Stored(long bytes, String sha256) {}

    private final byte[] single = new byte[1];

    /** Takes at least one of the bytes, and gives their count. If it throws, it has taken none. */
    public abstract int take(byte[] source, int offset, int length);

    public abstract Stored finish();

    /** False once the upload is finished or closed, or has lost bytes that it took. */
    public abstract boolean isOpen();

    /** Discards the upload unless it was finished. Never throws. */
    @Override
    public abstract void close();

    @Override
    public final void write(int value) {
        single[0] = (byte) value;
        write(single, 0, 1);
    }

    /** A failure closes the upload, since the caller cannot know how much was taken. */
    @Override
    public final void write(byte[] source, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, source.length);
        try {
            for (int done = 0; done < length; ) {
                done += take(source, offset + done, length - done);
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }
}
