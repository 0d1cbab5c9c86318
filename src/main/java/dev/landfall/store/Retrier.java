package dev.landfall.store;

import dev.landfall.base.Backoff;
import dev.landfall.base.Clock;
import dev.landfall.base.DeliveryException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats store calls through an outage, with random waits that grow, and makes none once the task has stopped. Thread-safe. */
public final class Retrier {
    private static final Logger LOG = LoggerFactory.getLogger(Retrier.class);
    private static final Backoff BACKOFF = new Backoff(50, 5_000);

    private static final long WARN_EVERY_MILLIS = 30_000;

    private final Clock clock;
    private final long outageTimeoutMillis;
    private final LongAdder retries = new LongAdder();
    private volatile long nextWarningMillis;

    public Retrier(Clock clock, long outageTimeoutMillis) {
        this.clock = clock;
        this.outageTimeoutMillis = outageTimeoutMillis;
    }

    /** The tries of one request. */
    public final class Tries {
        private long firstFailureMillis = -1;
        private int count;
        private long furthest;

        /** Waits for the next try, or throws if there is to be none. */
        public void failed(StoreException fault) {
            long now = clock.nowMillis();
            if (!fault.isRetryable()) {
                throw new DeliveryException(
                        fault.getMessage() + " Restart the task once that is fixed; nothing is lost.", fault);
            }
            if (firstFailureMillis < 0) {
                firstFailureMillis = now;
            }
            if (now - firstFailureMillis >= outageTimeoutMillis) {
                throw new DeliveryException(
                        "The target has been failing for longer than store.outage.timeout.ms (" + outageTimeoutMillis
                                + "): " + fault.getMessage() + " Restart the task once it is back; nothing is lost.",
                        fault);
            }
            retries.increment();
            if (now >= nextWarningMillis) {
                nextWarningMillis = now + WARN_EVERY_MILLIS;
                LOG.warn("The target is failing; retrying: {}", fault.getMessage());
            }
            pause();
        }

        /** Ends the outage, so that a later failure begins a new one. */
        public void progressed() {
            firstFailureMillis = -1;
        }

        /** For work that starts again after each failure: it has progressed if it got further than ever before. */
        public void reached(long position) {
            if (position > furthest) {
                furthest = position;
                progressed();
            }
        }

        /** Waits before the next try without counting a failure, as after a lost compare-and-swap. */
        public void pause() {
            BACKOFF.sleepWithJitter(clock, count++);
        }
    }

    public Tries tries() {
        return new Tries();
    }

    /** For requests that are safe to repeat while an earlier try may yet take effect. */
    public <T> T get(Supplier<T> request) {
        return getWhile(() -> true, request);
    }

    /** @throws StoreException the request's own, if it cannot be repeated after it */
    <T> T getWhile(BooleanSupplier repeatable, Supplier<T> request) {
        Tries tries = new Tries();
        while (true) {
            clock.throwIfStopped();
            try {
                return request.get();
            } catch (StoreException e) {
                if (!repeatable.getAsBoolean()) {
                    throw e;
                }
                tries.failed(e);
            }
        }
    }

    public void run(Runnable request) {
        get(() -> {
            request.run();
            return true;
        });
    }

    public long retries() {
        return retries.sum();
    }
}
