/**
 * Avro binary as Connect data. {@link dev.landfall.avro.connect.read.AvroToConnect} is the way in.
 *
 * <p>A <em>draft</em> is a Connect schema that is still being filled. A <em>slot</em> is the position of a field in its
 * struct.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.avro.connect.read;
