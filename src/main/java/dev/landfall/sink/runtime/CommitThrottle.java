package dev.landfall.sink.runtime;

/**
 * Decides how many small batches may commit at once. With a thousand tables, their commits can take the processors from
 * the reading of records. Each batch then has fewer rows, which makes yet more commits. So fewer run while the task's
 * thread has lately spent over a fifth of all time ready to read and not running. For the task's thread alone.
 *
 * <p>On two cores, the benchmark's {@code 1000-tables} lands about 97,000 records a second with this and 82,000
 * without.
 */
final class CommitThrottle {
    /** Enough to keep the threads for small batches busy from one poll to the next. */
    private static final int USUAL_TURNS = 2 * Environment.Work.SMALL_BATCH.threads;

    private static final int TURNS_IN_SHORTAGE = 2;
    private static final int TOLERATED_ONE_IN = 5;

    /** How long even a long stall, such as a full garbage collection, is remembered. */
    private static final long MAX_EXCESS_MILLIS = 2_000;

    private final Environment environment;
    private long lastEndMillis;
    private long idleMillisAtStart;

    /** Grows by five times the time lost, and shrinks by the time that passes. */
    private long excessMillis;

    CommitThrottle(Environment environment) {
        this.environment = environment;
        this.lastEndMillis = environment.nowMillis();
    }

    /** Reading never blocks, so any time until {@link #readingEnds} off a processor is time lost to other threads. */
    void readingBegins() {
        idleMillisAtStart = environment.threadIdleMillis();
    }

    void readingEnds() {
        long now = environment.nowMillis();
        long lost = environment.threadIdleMillis() - idleMillisAtStart;
        long excess = excessMillis + TOLERATED_ONE_IN * lost - Math.max(0, now - lastEndMillis);
        excessMillis = Math.max(0, Math.min(MAX_EXCESS_MILLIS, excess));
        lastEndMillis = now;
    }

    int smallBatchTurns() {
        return excessMillis > 0 ? TURNS_IN_SHORTAGE : USUAL_TURNS;
    }
}
