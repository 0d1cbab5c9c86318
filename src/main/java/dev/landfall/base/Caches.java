package dev.landfall.base;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;

/**
 * Makes bounded, thread-safe caches that evict on the calling thread. Caffeine's default is a shared pool, whose threads
 * could keep an unloaded plugin's classes alive and would make the simulation unrepeatable.
 */
public final class Caches {
    private Caches() {}

    public static <K, V> Cache<K, V> bounded(int maxEntries) {
        return builder(maxEntries).build();
    }

    /** For a cache that needs more, such as {@code weakKeys()} to compare keys by identity. */
    public static Caffeine<Object, Object> builder(int maxEntries) {
        return Caffeine.newBuilder().maximumSize(maxEntries).executor(Runnable::run);
    }
}
