package dev.landfall.base;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each of a task's warnings once. Thread-safe. */
public final class Warnings {
    private static final Logger LOG = LoggerFactory.getLogger(Warnings.class);

    /** Names come from data, so there may be any number of subjects. Later ones are not logged. */
    private static final int MAX_SUBJECTS = 10_000;

    private final Set<Object> subjects = ConcurrentHashMap.newKeySet();

    public void once(String message) {
        once(message, () -> message);
    }

    /** Logs the message unless one about an equal subject was logged. */
    public void once(Object subject, Supplier<String> message) {
        if (subjects.size() < MAX_SUBJECTS && subjects.add(subject)) {
            LOG.warn(message.get());
        }
    }
}
