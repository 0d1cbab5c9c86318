package dev.landfall.work;

import java.util.concurrent.Future;

/** Leaves each job to run all its steps itself. */
public final class NoHelpers implements Helpers {
    @Override
    public void offer(Runnable step) {}

    @Override
    public void await(Future<?> done, long millis) {
        throw new AssertionError("There is no other thread to wait for");
    }
}
