package dev.landfall.sink.runtime;

import dev.landfall.commit.CommitResult;
import dev.landfall.commit.Committer;
import dev.landfall.spool.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** Commits one table's batches in the background, one at a time and in order. After a failure it lands no more. */
final class TableCommitQueue {
    private static final long LARGE_BATCH_BYTES = 4 << 20;

    record Committed(Batch batch, CommitResult result, long millis) {}

    private final Committer committer;
    private final BackgroundJobs background;
    private final Environment environment;
    private final Consumer<Committed> done;

    /** The batch at the head is being landed. */
    private final Deque<Batch> queue = new ArrayDeque<>(2);

    TableCommitQueue(
            Committer committer, BackgroundJobs background, Environment environment, Consumer<Committed> done) {
        this.committer = committer;
        this.background = background;
        this.environment = environment;
        this.done = done;
    }

    synchronized void add(Batch batch) {
        queue.add(batch);
        if (queue.size() == 1) {
            start(batch);
        }
    }

    static boolean isLarge(Batch batch) {
        return batch.spool().size() > LARGE_BATCH_BYTES;
    }

    private void start(Batch batch) {
        background.run(isLarge(batch) ? Environment.Work.LARGE_BATCH : Environment.Work.SMALL_BATCH, () -> {
            long began = environment.nowMillis();
            CommitResult result = committer.land(batch);
            done.accept(new Committed(batch, result, environment.nowMillis() - began));
            startNext();
        });
    }

    private synchronized void startNext() {
        queue.remove();
        Batch next = queue.peek();
        if (next != null) {
            start(next);
        }
    }
}
