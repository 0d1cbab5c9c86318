/** Connect schemas and values to and from Avro. */
@NullMarked
package dev.landfall.connect;

import org.jspecify.annotations.NullMarked;
