/**
 * Byte buffers that every other package may use. They read and write Avro's binary encoding, in which an integer is a
 * <i>zigzag varint</i>, and text and bytes follow their length.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.base.bytes;
