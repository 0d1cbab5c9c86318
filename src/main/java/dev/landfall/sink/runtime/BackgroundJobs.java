package dev.landfall.sink.runtime;

import dev.landfall.base.Clock;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Runs a task's background jobs. After the first failure it runs no more, and keeps that for the task's thread. */
final class BackgroundJobs {
    private final Environment environment;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    BackgroundJobs(Environment environment) {
        this.environment = environment;
    }

    void run(Environment.Work kind, Runnable job) {
        environment.run(kind, () -> {
            try {
                if (failure.get() == null) {
                    job.run();
                }
            } catch (RuntimeException | Error e) {
                fail(e);
            }
        });
    }

    void fail(Throwable cause) {
        failure.compareAndSet(null, cause);
    }

    void throwIfFailed() {
        Throwable cause = failure.get();
        if (cause != null && !(cause instanceof Clock.Stopped)) {
            throw new ConnectException(cause instanceof Error ? cause.toString() : cause.getMessage(), cause);
        }
    }
}
