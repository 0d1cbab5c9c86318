/** The Connect converter, and the serializer and deserializer for plain clients. */
@NullMarked
package dev.landfall.converter;

import org.jspecify.annotations.NullMarked;
