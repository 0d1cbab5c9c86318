package dev.landfall.store;

import java.util.Map;

/** One kind of store. {@link Stores} finds it through {@code META-INF/services}, so this package names none of them. */
public interface StoreProvider {
    /** The scheme of its URLs, in lower case. */
    String scheme();

    /** Throws a {@code ConfigException} if this kind's own settings contradict each other, even when it is not used. */
    default void checkSettings(Map<String, ?> settings) {}

    /**
     * Does no I/O.
     *
     * @throws IllegalArgumentException with the cause and the fix, if the URL is malformed
     */
    ObjectStore open(String url, Map<String, ?> settings);
}
