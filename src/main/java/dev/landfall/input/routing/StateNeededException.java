package dev.landfall.input.routing;

/** A record cannot be read until the target's stored state has been read or written. Read it again after that. */
public final class StateNeededException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public StateNeededException() {
        super("The record waits for the target's state", null, false, false);
    }
}
