package dev.landfall.http;

import org.jspecify.annotations.Nullable;

/** A request got no usable reply. The message holds no secret. */
public final class HttpException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean retryable;

    HttpException(String message, @Nullable Throwable cause, boolean retryable) {
        super(message, cause);
        this.retryable = retryable;
    }

    /** False if only a change of settings can help. */
    public boolean isRetryable() {
        return retryable;
    }
}
