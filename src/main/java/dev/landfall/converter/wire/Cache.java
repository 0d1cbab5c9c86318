package dev.landfall.converter.wire;

import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A thread-safe map of bounded size. Reading takes no lock, and no lock is held while a value is made. */
final class Cache<K, V> {
    private static final int CAPACITY = 5000;

    private final Map<K, V> entries = new ConcurrentHashMap<>();
    private int puts;

    @Nullable
    V get(K key) {
        return entries.get(key);
    }

    V get(K key, Function<K, V> maker) {
        V value = entries.get(key);
        return value != null ? value : put(key, maker.apply(key));
    }

    synchronized V put(K key, V value) {
        if (entries.size() >= CAPACITY) {
            // Drops every fourth entry, from a start that moves, so that no entry stays for good.
            int position = puts;
            for (Iterator<K> keys = entries.keySet().iterator(); keys.hasNext(); ) {
                keys.next();
                if (position++ % 4 == 0) {
                    keys.remove();
                }
            }
        }
        puts++;
        entries.put(key, value);
        return value;
    }
}
