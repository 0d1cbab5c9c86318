package dev.landfall.converter.wire;

import org.jspecify.annotations.Nullable;

/**
 * The converter cannot go on, and the record is not at fault. This is an {@link Error} because a worker with
 * {@code errors.tolerance=all} answers any {@link Exception} by skipping the record.
 */
public final class ConverterFailure extends Error {
    private static final long serialVersionUID = 1L;

    ConverterFailure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
