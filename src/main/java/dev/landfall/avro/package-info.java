/** Avro's framing and binary encoding, read within bounds, and Avro to and from JSON. */
@NullMarked
package dev.landfall.avro;

import org.jspecify.annotations.NullMarked;
