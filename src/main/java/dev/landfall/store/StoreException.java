package dev.landfall.store;

import java.io.IOException;
import java.io.InterruptedIOException;
import org.jspecify.annotations.Nullable;

/** A store call failed. The message names the cause and, if waiting cannot help, the fix. It holds no secret. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What the store said, where {@link ConditionalWriteProbe} acts on it. */
    public enum StoreReply {
        THROTTLED,
        NOT_IMPLEMENTED,
        OTHER
    }

    private final boolean retryable;
    private final StoreReply reply;

    public StoreException(String message, @Nullable Throwable cause, boolean retryable, StoreReply reply) {
        super(message, cause);
        this.retryable = retryable;
        this.reply = reply;
    }

    /** A fault that may pass, such as a timeout, a 409 or a 5xx. Whether a write happened is unknown. */
    public static StoreException retryable(String message, @Nullable Throwable cause) {
        return new StoreException(message, cause, true, StoreReply.OTHER);
    }

    /** A fault that needs an operator, such as denied access, a missing bucket or a full disk. */
    public static StoreException permanent(String message, @Nullable Throwable cause) {
        return new StoreException(message, cause, false, StoreReply.OTHER);
    }

    /** The first of {@code e} and its causes that has the type, or null. */
    public static <T extends Throwable> @Nullable T cause(Throwable e, Class<T> type) {
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
            if (type.isInstance(cause)) {
                return type.cast(cause);
            }
        }
        return null;
    }

    public boolean isRetryable() {
        return retryable;
    }

    StoreReply reply() {
        return reply;
    }

    /** Whether the connection was refused or closed, as opposed to a timeout. */
    boolean isDisconnect() {
        return cause(this, IOException.class) != null && cause(this, InterruptedIOException.class) == null;
    }
}
