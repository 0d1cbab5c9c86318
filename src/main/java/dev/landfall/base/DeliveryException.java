package dev.landfall.base;

import org.jspecify.annotations.Nullable;

/** Records cannot be delivered until an operator acts. The message names the cause and the fix. */
public final class DeliveryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DeliveryException(String message) {
        this(message, null);
    }

    public DeliveryException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
