package dev.landfall.store;

import java.io.OutputStream;

/**
 * An object being written, by one thread, in bounded memory. It appears at {@link #finish}. After a {@link
 * StoreException} the writer closes it and starts another.
 */
public abstract class Upload extends OutputStream {

    /** What was stored. {@code sha256} is lower-case hex. */
    public record Stored(long bytes, String sha256) {}

    public abstract Stored finish();

    /** Discards the upload unless it was finished. Never throws. */
    @Override
    public abstract void close();
}
