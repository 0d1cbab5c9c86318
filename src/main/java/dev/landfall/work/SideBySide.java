package dev.landfall.work;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one job's steps at the same time, within a limit on their number and on the memory that they hold. The job's own
 * thread runs any step that no helper has begun, so a job never waits for a free helper. For that thread alone.
 */
public final class SideBySide implements AutoCloseable {
    private static final long LOOK_AGAIN_MILLIS = 60_000;

    private record Step(long bytes, Runnable work, Runnable discard) {}

    private final Helpers helpers;
    private final int maxSteps;
    private final long maxBytes;
    private final Deque<Step> notBegun = new ArrayDeque<>();
    private int unfinished;
    private long unfinishedBytes;
    private @Nullable Throwable failure;
    private CompletableFuture<@Nullable Void> nextEnd = new CompletableFuture<>();

    /** @param maxSteps with 1, each step runs within {@link #add}, so the steps run in order */
    public SideBySide(Helpers helpers, int maxSteps, long maxBytes) {
        this.helpers = helpers;
        this.maxSteps = Math.min(maxSteps, Helpers.THREADS);
        this.maxBytes = maxBytes;
    }

    /**
     * Starts a step, and returns once there is room for another. Throws what an earlier step threw.
     *
     * @param bytes the memory that the step holds until it ends
     * @param discard runs in place of {@code work} if another step fails first. It must not throw
     */
    public void add(long bytes, Runnable work, Runnable discard) {
        synchronized (this) {
            notBegun.add(new Step(bytes, work, discard));
            unfinished++;
            unfinishedBytes += bytes;
        }
        if (maxSteps > 1 && bytes <= maxBytes) {
            helpers.offer(this::runOne);
        }
        workUntil(() -> unfinished == 0 || (unfinished < maxSteps && unfinishedBytes <= maxBytes));
        throwIfFailed();
    }

    /** Returns once every step has ended. Throws what the first step to fail threw. */
    public void finish() {
        workUntil(() -> unfinished == 0);
        throwIfFailed();
    }

    /** Discards the steps that have not begun, and waits for the others. */
    @Override
    public void close() {
        for (Step step = begin(); step != null; step = begin()) {
            step.discard().run();
            end(step, null);
        }
        workUntil(() -> unfinished == 0);
    }

    private void workUntil(BooleanSupplier done) {
        while (true) {
            Future<?> anEnd;
            synchronized (this) {
                if (done.getAsBoolean()) {
                    return;
                }
                anEnd = nextEnd;
            }
            if (!runOne()) {
                helpers.await(anEnd, LOOK_AGAIN_MILLIS);
            }
        }
    }

    /** False if every step has begun. */
    private boolean runOne() {
        Step step = begin();
        if (step == null) {
            return false;
        }
        Throwable thrown = null;
        try {
            (failure() == null ? step.work() : step.discard()).run();
        } catch (RuntimeException | Error e) {
            thrown = e;
        }
        end(step, thrown);
        return true;
    }

    private synchronized @Nullable Step begin() {
        return notBegun.poll();
    }

    private synchronized void end(Step step, @Nullable Throwable thrown) {
        failure = failure == null ? thrown : failure;
        unfinished--;
        unfinishedBytes -= step.bytes();
        nextEnd.complete(null);
        nextEnd = new CompletableFuture<>();
    }

    private synchronized @Nullable Throwable failure() {
        return failure;
    }

    private void throwIfFailed() {
        Throwable thrown = failure();
        if (thrown instanceof Error error) {
            throw error;
        }
        if (thrown instanceof RuntimeException fault) {
            throw fault;
        }
    }
}
