package dev.landfall.base;

/** Time, waiting and chance, which a simulation replaces. Thread-safe. */
public interface Clock {

    /** Unwinds background work once its task has stopped. */
    final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Stopped() {
            super("The task has stopped", null, false, false);
        }
    }

    long nowMillis();

    /** @throws Stopped as soon as the task stops; with 0 that is all it does */
    void sleep(long millis);

    long randomLong();
}
