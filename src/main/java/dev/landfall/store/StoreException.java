package dev.landfall.store;

import org.jspecify.annotations.Nullable;

/** A store call failed. The message names the cause and, if waiting cannot help, the fix. It holds no secret. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean retryable;

    private StoreException(String message, @Nullable Throwable cause, boolean retryable) {
        super(message, cause);
        this.retryable = retryable;
    }

    /** A fault that may pass, such as a timeout, a 409 or a 5xx. Whether a write happened is unknown. */
    public static StoreException retryable(String message, @Nullable Throwable cause) {
        return new StoreException(message, cause, true);
    }

    /** A fault that needs an operator, such as denied access, a missing bucket or a full disk. */
    public static StoreException permanent(String message, @Nullable Throwable cause) {
        return new StoreException(message, cause, false);
    }

    public boolean isRetryable() {
        return retryable;
    }
}
