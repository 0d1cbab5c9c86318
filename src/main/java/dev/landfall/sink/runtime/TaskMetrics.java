package dev.landfall.sink.runtime;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongSupplier;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.ReflectionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task's {@link Metric}s as a plain JMX bean, which every version of Connect can carry. Thread-safe. */
public final class TaskMetrics implements DynamicMBean {
    private static final Logger LOG = LoggerFactory.getLogger(TaskMetrics.class);

    /** A task that stalled may stop after its replacement has taken the name. */
    private static final Map<ObjectName, TaskMetrics> OWNERS = new HashMap<>();

    private final AtomicLongArray values = new AtomicLongArray(Metric.values().length);
    private final Map<Metric, LongSupplier> gauges = new ConcurrentHashMap<>();

    void add(Metric metric, long amount) {
        values.addAndGet(metric.ordinal(), amount);
    }

    void set(Metric metric, long value) {
        values.set(metric.ordinal(), value);
    }

    void gauge(Metric metric, LongSupplier value) {
        gauges.put(metric, value);
    }

    public long get(Metric metric) {
        LongSupplier gauge = gauges.get(metric);
        return gauge == null ? values.get(metric.ordinal()) : gauge.getAsLong();
    }

    public void register(String connector, String task) {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        synchronized (OWNERS) {
            try {
                String quoted = connector.matches("[\\w.-]+") ? connector : ObjectName.quote(connector);
                ObjectName name = new ObjectName("dev.landfall:type=sink-task,connector=" + quoted + ",task=" + task);
                if (server.isRegistered(name)) {
                    server.unregisterMBean(name);
                }
                server.registerMBean(this, name);
                OWNERS.put(name, this);
            } catch (JMException e) {
                LOG.warn("The task runs without metrics: {}", e.toString());
            }
        }
    }

    public void unregister() {
        synchronized (OWNERS) {
            OWNERS.entrySet().removeIf(owner -> owner.getValue() == this && unregister(owner.getKey()));
        }
    }

    private static boolean unregister(ObjectName name) {
        try {
            ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
        } catch (JMException e) {
            LOG.debug("{} is gone already: {}", name, e.toString());
        }
        return true;
    }

    @Override
    public Object getAttribute(String attribute) throws AttributeNotFoundException {
        AttributeList found = getAttributes(new String[] {attribute});
        if (found.isEmpty()) {
            throw new AttributeNotFoundException(attribute);
        }
        return found.asList().get(0).getValue();
    }

    @Override
    public AttributeList getAttributes(String[] attributes) {
        AttributeList found = new AttributeList();
        for (Metric metric : Metric.values()) {
            if (Arrays.asList(attributes).contains(metric.attribute)) {
                found.add(new Attribute(metric.attribute, get(metric)));
            }
        }
        return found;
    }

    @Override
    public MBeanInfo getMBeanInfo() {
        MBeanAttributeInfo[] attributes = Arrays.stream(Metric.values())
                .map(metric -> new MBeanAttributeInfo(metric.attribute, "long", metric.description, true, false, false))
                .toArray(MBeanAttributeInfo[]::new);
        return new MBeanInfo(getClass().getName(), "A Landfall sink task", attributes, null, null, null);
    }

    @Override
    public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
        throw new AttributeNotFoundException(attribute.getName() + " is read-only");
    }

    @Override
    public AttributeList setAttributes(AttributeList attributes) {
        return new AttributeList();
    }

    @Override
    public Object invoke(String action, Object[] parameters, String[] signature) throws ReflectionException {
        throw new ReflectionException(new NoSuchMethodException(action));
    }
}
