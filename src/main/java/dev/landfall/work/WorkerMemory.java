package dev.landfall.work;

import dev.landfall.base.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The budget that a worker's tasks share, and the rules by which they share it. Thread-safe. */
public final class WorkerMemory {
    /** That of this process, or of this copy of the plugin if the worker has several. */
    public static final WorkerMemory SHARED = new WorkerMemory(Limits.HEAP_BYTES / 5 * 2);

    /**
     * Enough to write any ordinary batch, though with small buffers. A task that has no lease always gets this much. Up to
     * it, all of a task's equal part is reserved. Beyond it, half is common.
     */
    private static final long ORDINARY_BYTES = 24 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(WorkerMemory.class);

    /**
     * Memory for writing.
     *
     * @param overdraws whether it is more than was there, as a batch with a huge row or very many columns can need.
     *     Together such grants take at most a third of the budget, unless there is only one
     */
    record Grant(long bytes, boolean overdraws) {}

    private final long defaultBudget;
    private final List<TaskMemory> tasks = new ArrayList<>();
    private long budget;
    private long overdrawnBytes;

    public WorkerMemory(long defaultBudget) {
        this.defaultBudget = defaultBudget;
        this.budget = defaultBudget;
    }

    /** @param setting the budget that the task's connector asks for, if any. The lowest of those applies to all */
    public synchronized TaskMemory join(@Nullable Long setting) {
        TaskMemory task = new TaskMemory(this, setting);
        boolean wasEnough = tasks.isEmpty() || isEnough();
        tasks.add(task);
        settleBudget();
        if (wasEnough && !isEnough()) {
            LOG.warn(
                    "This worker's {} Landfall task(s) share {} MiB, and each can need {} MiB to write a file. If all are"
                            + " busy, they will use more than that. Raise -Xmx or buffer.worker.memory.bytes, or run fewer tasks here.",
                    tasks.size(),
                    budget >> 20,
                    ORDINARY_BYTES >> 20);
        }
        return task;
    }

    private boolean isEnough() {
        return budget / tasks.size() >= ORDINARY_BYTES;
    }

    synchronized void leave(TaskMemory task) {
        tasks.remove(task);
        settleBudget();
    }

    private void settleBudget() {
        budget = tasks.stream()
                .map(TaskMemory::setting)
                .filter(Objects::nonNull)
                .min(Long::compare)
                .orElse(defaultBudget);
    }

    synchronized long budget() {
        return budget;
    }

    /** An equal part. It falls to half of that while others still hold what they were given when there were fewer. */
    synchronized long holdingLimit(TaskMemory task) {
        long forHolding = budget / 3;
        long equalPart = forHolding / Math.max(1, tasks.size());
        long free = forHolding;
        for (TaskMemory other : tasks) {
            free -= other == task ? 0 : other.heldBytes();
        }
        return Math.max(equalPart / 2, Math.min(equalPart, free));
    }

    /** From {@code least} to {@code wanted} bytes, or null if the task must wait. */
    synchronized @Nullable Grant tryGrant(TaskMemory task, long least, long wanted) {
        long forWriting = budget - budget / 3;
        long equalPart = forWriting / Math.max(1, tasks.size());
        long reserved = Math.max(equalPart / 2, Math.min(equalPart, ORDINARY_BYTES));
        long common = forWriting - reserved * tasks.size();
        for (TaskMemory each : tasks) {
            common -= Math.max(0, each.leasedBytes - reserved);
        }
        long room = Math.max(0, reserved - task.leasedBytes) + Math.max(0, common);
        // Less than the reserved part is not worth taking: the task's own leases will end, and give it that.
        if (room >= Math.max(least, Math.min(wanted, reserved))) {
            return grant(task, Math.min(wanted, room), false);
        }
        boolean overdraws = least > ORDINARY_BYTES;
        boolean allowed = !overdraws || overdrawnBytes == 0 || overdrawnBytes + least <= budget / 3;
        return task.leasedBytes == 0 && allowed ? grant(task, least, overdraws) : null;
    }

    private Grant grant(TaskMemory task, long bytes, boolean overdraws) {
        task.leasedBytes += bytes;
        overdrawnBytes += overdraws ? bytes : 0;
        return new Grant(bytes, overdraws);
    }

    /** Takes back all but {@code keptBytes} of a grant, and gives what is left of it. */
    synchronized Grant reduce(TaskMemory task, Grant grant, long keptBytes) {
        task.leasedBytes -= grant.bytes();
        overdrawnBytes -= grant.overdraws() ? grant.bytes() : 0;
        long kept = Math.min(grant.bytes(), keptBytes);
        return grant(task, kept, grant.overdraws() && kept > ORDINARY_BYTES);
    }
}
