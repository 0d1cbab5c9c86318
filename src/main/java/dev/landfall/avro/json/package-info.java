/**
 * Avro binary to and from <em>plain JSON</em>, which is JSON as a person would write it: a union's value has no
 * wrapper, times are ISO-8601, decimals are numbers and bytes are base64. A value that would have to be rounded is
 * refused.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.avro.json;
