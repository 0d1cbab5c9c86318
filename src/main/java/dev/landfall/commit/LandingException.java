package dev.landfall.commit;

import org.jspecify.annotations.Nullable;

/** Landing cannot go on until an operator acts. The message names the cause and the fix. */
public final class LandingException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    LandingException(String message) {
        this(message, null);
    }

    LandingException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
