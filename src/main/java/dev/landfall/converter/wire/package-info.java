/**
 * Reads and writes messages in Confluent's wire format.
 *
 * <p>A <em>message</em> is the bytes of a Kafka key or value. A <em>payload</em> is the same content on Connect's side:
 * a struct, JSON text or undecoded Avro. A <em>plan</em> is all that can be worked out once for a topic and a schema,
 * so that a message costs one look-up and its own conversion.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.converter.wire;
