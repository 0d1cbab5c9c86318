package dev.landfall.converter.wire;

import java.util.concurrent.TimeUnit;

/** A value that may depend on which version is a subject's latest. One that does not is checked without the clock. */
record Expiring<T>(T value, boolean expires, long deadlineNanos) {

    static <T> Expiring<T> never(T value) {
        return new Expiring<>(value, false, 0);
    }

    /** Negative seconds mean never. */
    static <T> Expiring<T> after(int seconds, T value) {
        return new Expiring<>(value, seconds >= 0, System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds));
    }

    boolean isFresh() {
        return !expires || System.nanoTime() - deadlineNanos < 0;
    }

    /** Another value that expires with this one. */
    <U> Expiring<U> carry(U derived) {
        return new Expiring<>(derived, expires, deadlineNanos);
    }
}
