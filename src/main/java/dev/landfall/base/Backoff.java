package dev.landfall.base;

/** Waits that double after each failure, from {@code firstMillis} up to {@code longestMillis}. */
public record Backoff(long firstMillis, long longestMillis) {
    private static final int MAX_DOUBLINGS = 20;

    /** @param earlierWaits 0 for the first wait */
    public long millis(int earlierWaits) {
        return Math.min(longestMillis, firstMillis << Math.min(earlierWaits, MAX_DOUBLINGS));
    }

    /** Sleeps for a random time from 1 ms to {@link #millis}, so that tasks which collided do not collide again. */
    public void sleepWithJitter(Clock clock, int earlierWaits) {
        clock.sleep(1 + Math.floorMod(clock.randomLong(), millis(earlierWaits)));
    }
}
