package dev.landfall.sink.runtime;

/**
 * Tells whether a task's reading is held up by other threads: whether it has lately spent more than a fifth of all time
 * ready to work and not running. A task with little to read never does. For the task's thread alone.
 */
final class CommitThrottle {
    private static final int TOLERATED_ONE_IN = 5;

    /** How long even a long stall, such as a full collection, is remembered. */
    private static final long MAX_EXCESS_MILLIS = 2_000;

    private final Environment environment;
    private long lastEndMillis;
    private long idleMillisAtStart;
    private long excessMillis;

    CommitThrottle(Environment environment) {
        this.environment = environment;
        this.lastEndMillis = environment.nowMillis();
    }

    /** Begins work that waits for nothing. */
    void workBegins() {
        idleMillisAtStart = environment.threadIdleMillis();
    }

    void workEnds() {
        long now = environment.nowMillis();
        long lost = environment.threadIdleMillis() - idleMillisAtStart;
        long excess = excessMillis + TOLERATED_ONE_IN * lost - Math.max(0, now - lastEndMillis);
        excessMillis = Math.max(0, Math.min(MAX_EXCESS_MILLIS, excess));
        lastEndMillis = now;
    }

    boolean isAcute() {
        return excessMillis > 0;
    }
}
