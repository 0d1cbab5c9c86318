package dev.landfall.converter.wire;

import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One converter's counters, in JMX. Older workers never close a converter, so the bean does not hold on to its owner,
 * and each new bean removes those whose owners have been collected.
 */
public final class ConverterMetrics {
    private static final Logger LOG = LoggerFactory.getLogger(ConverterMetrics.class);
    private static final AtomicLong LAST_ID = new AtomicLong();
    private static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();
    private static final Map<Reference<?>, ObjectName> PUBLISHED = new ConcurrentHashMap<>();

    /** JMX demands a public interface. */
    public interface Counters {
        long getCacheHits();

        long getCacheMisses();

        long getRegistryErrors();
    }

    private record CounterValues(LongAdder hits, LongAdder misses, LongAdder errors) implements Counters {
        @Override
        public long getCacheHits() {
            return hits.sum();
        }

        @Override
        public long getCacheMisses() {
            return misses.sum();
        }

        @Override
        public long getRegistryErrors() {
            return errors.sum();
        }
    }

    final LongAdder cacheHits = new LongAdder();
    final LongAdder cacheMisses = new LongAdder();
    final LongAdder registryErrors = new LongAdder();

    private final Reference<Object> self = new WeakReference<>(this, COLLECTED);

    public void publish(boolean key) {
        for (Reference<?> gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
            unregister(PUBLISHED.remove(gone));
        }
        try {
            StandardMBean bean =
                    new StandardMBean(new CounterValues(cacheHits, cacheMisses, registryErrors), Counters.class);
            ObjectName name;
            do {
                name = new ObjectName("dev.landfall:type=converter,role=" + (key ? "key" : "value") + ",id="
                        + LAST_ID.incrementAndGet());
            } while (!register(bean, name));
            PUBLISHED.put(self, name);
        } catch (JMException | SecurityException e) {
            LOG.warn("The converter's metrics are not in JMX: {}", e.toString());
        }
    }

    public void withdraw() {
        unregister(PUBLISHED.remove(self));
    }

    /** Gives false if the name is taken, as it can be by another copy of the plugin in the same worker. */
    private static boolean register(StandardMBean bean, ObjectName name) throws JMException {
        try {
            ManagementFactory.getPlatformMBeanServer().registerMBean(bean, name);
            return true;
        } catch (InstanceAlreadyExistsException e) {
            return false;
        }
    }

    private static void unregister(@Nullable ObjectName name) {
        try {
            if (name != null) {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
            }
        } catch (JMException e) {
            LOG.debug("{} was already gone from JMX", name, e);
        }
    }
}
