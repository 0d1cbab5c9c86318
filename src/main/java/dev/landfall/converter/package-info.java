/**
 * The public Connect converter, and the serializer and deserializer for plain Kafka clients. They only adapt Kafka's
 * interfaces; the work is in {@code converter.wire}.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.converter;
