package dev.landfall.base;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.function.ToLongBiFunction;

/**
 * Makes bounded, thread-safe caches that evict on the calling thread. Caffeine's default is a shared pool, whose threads
 * could keep an unloaded plugin's classes alive and would make the simulation unrepeatable.
 */
public final class Caches {
    private Caches() {}

    public static <K, V> Cache<K, V> bounded(int maxEntries) {
        return Caffeine.newBuilder()
                .maximumSize(maxEntries)
                .executor(Runnable::run)
                .build();
    }

    /** For entries of very different sizes. Together they also stay within an eighth of the heap. */
    public static <K, V> Caffeine<K, V> weighed(int maxEntries, ToLongBiFunction<K, V> bytes) {
        long maxKib = Limits.HEAP_BYTES / 8 >> 10;
        return Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(maxKib)
                .weigher((K key, V value) ->
                        (int) Math.min(maxKib, Math.max(maxKib / maxEntries, bytes.applyAsLong(key, value) >> 10)));
    }

    /** For values that are wanted only while something else refers to them. */
    public static <K, V> Cache<K, V> ofWeakValues() {
        return Caffeine.newBuilder().executor(Runnable::run).weakValues().build();
    }
}
