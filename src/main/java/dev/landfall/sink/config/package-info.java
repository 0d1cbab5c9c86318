/**
 * The sink's settings: their definition, their checks, and {@link SinkConfig}, which turns them into the options of
 * each package. This is where the dialects and the destination are chosen.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.sink.config;
