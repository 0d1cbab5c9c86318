/**
 * Small tools that every other package may use. They know nothing of stores, registries or tables.
 *
 * <p>A <em>bad value</em> ({@link dev.landfall.base.BadValueException}) is the fault of one record, which Connect may
 * skip or send to a dead letter queue. A {@link dev.landfall.base.DeliveryException} fails the task. <em>Limits</em>
 * are fixed bounds on any schema or value, and a <em>budget</em> bounds the work on one message by its size.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.base;
