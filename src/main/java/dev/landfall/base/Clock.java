package dev.landfall.base;

/** The time, sleeping and random numbers, behind one interface so that the simulation can replace them. Thread-safe. */
public interface Clock {

    /** Unwinds background work once its task has stopped. */
    final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Stopped() {
            super("The task has stopped", null, false, false);
        }
    }

    long nowMillis();

    /** @throws Stopped as soon as the task stops */
    void sleep(long millis);

    default void throwIfStopped() {
        sleep(0);
    }

    long randomLong();
}
