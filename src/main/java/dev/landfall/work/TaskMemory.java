package dev.landfall.work;

import dev.landfall.base.Clock;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** One task's part of the {@link WorkerMemory}. Thread-safe. */
public final class TaskMemory implements AutoCloseable {
    private static final long WAIT_MILLIS = 10;

    /** Under the worker's lock. */
    long leasedBytes;

    private final WorkerMemory worker;
    private final @Nullable Long setting;

    /** Leases are given in order, so that small batches cannot keep a large one waiting for ever. */
    private final Queue<Lease> waiting = new ConcurrentLinkedQueue<>();

    private volatile long heldBytes;

    TaskMemory(WorkerMemory worker, @Nullable Long setting) {
        this.worker = worker;
        this.setting = setting;
    }

    /** The memory in which one batch is written. It starts empty. For one thread. */
    public final class Lease implements AutoCloseable {
        private final Clock clock;
        private WorkerMemory.Grant grant = new WorkerMemory.Grant(0, false);

        private Lease(Clock clock) {
            this.clock = clock;
        }

        /** Gives back what it has, so that no two leases wait for each other, and waits for a size in this range. */
        public long take(long least, long wanted) {
            close();
            waiting.add(this);
            try {
                while (true) {
                    WorkerMemory.Grant given =
                            waiting.peek() == this ? worker.tryGrant(TaskMemory.this, least, wanted) : null;
                    if (given != null) {
                        grant = given;
                        return given.bytes();
                    }
                    clock.sleep(WAIT_MILLIS);
                }
            } finally {
                waiting.remove(this);
            }
        }

        public void shrinkTo(long bytes) {
            grant = worker.reduce(TaskMemory.this, grant, bytes);
        }

        @Override
        public void close() {
            shrinkTo(0);
        }
    }

    public Lease newLease(Clock clock) {
        return new Lease(clock);
    }

    /** Notes what the task's rows and batches take now, and gives what they may take. */
    public long hold(long bytes) {
        heldBytes = bytes;
        return worker.holdingLimit(this);
    }

    /** The whole worker's. */
    public long budget() {
        return worker.budget();
    }

    public long writingBytes() {
        synchronized (worker) {
            return leasedBytes;
        }
    }

    long heldBytes() {
        return heldBytes;
    }

    @Nullable
    Long setting() {
        return setting;
    }

    @Override
    public void close() {
        worker.leave(this);
    }
}
