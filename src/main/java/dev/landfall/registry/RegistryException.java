package dev.landfall.registry;

import org.jspecify.annotations.Nullable;

/** A registry gave no answer, or said no. The kind decides what becomes of the record. The message holds no secret. */
public final class RegistryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public enum Kind {
        /** The registry says that it lacks the schema. The record is bad. */
        NOT_FOUND,
        /** The schema is invalid, incompatible or not Avro. The record is bad. */
        REFUSED,
        /** There is no answer for now. The converter waits and asks again. */
        UNAVAILABLE,
        /** Only an operator can help, as after a denied login. The task fails. */
        MISCONFIGURED
    }

    private final Kind kind;
    private final boolean outage;

    private RegistryException(Kind kind, String message, @Nullable Throwable cause, boolean outage) {
        super(message, cause);
        this.kind = kind;
        this.outage = outage;
    }

    public static RegistryException notFound(String message) {
        return new RegistryException(Kind.NOT_FOUND, message, null, false);
    }

    public static RegistryException refused(String message) {
        return new RegistryException(Kind.REFUSED, message, null, false);
    }

    public static RegistryException unavailable(String message, @Nullable Throwable cause) {
        return new RegistryException(Kind.UNAVAILABLE, message, cause, true);
    }

    /** Something answered that is no registry, such as a proxy with no route for the request. */
    public static RegistryException foreignReply(String message) {
        return new RegistryException(Kind.UNAVAILABLE, message, null, false);
    }

    public static RegistryException misconfigured(String message) {
        return new RegistryException(Kind.MISCONFIGURED, message, null, false);
    }

    public Kind kind() {
        return kind;
    }

    /** Whether the registry could not be reached, or said that it cannot answer now. */
    public boolean isOutage() {
        return outage;
    }
}
