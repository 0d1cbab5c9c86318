package dev.landfall.work;

import java.util.concurrent.Future;

/** Threads that take steps off a job's own thread. A simulation replaces them. */
public interface Helpers {
    /** How many steps of one task's jobs may be with helpers at once. */
    int THREADS = 32;

    /** Runs the step on another thread, perhaps late and perhaps never. The step throws nothing. */
    void offer(Runnable step);

    /** Waits until another thread completes the future, or the time has passed. It goes on waiting if the task stops. */
    void await(Future<?> done, long millis);
}
