/** The two classes that Connect loads. They only adapt {@code sink.config} and {@code sink.runtime} to its API. */
@org.jspecify.annotations.NullMarked
package dev.landfall.sink;
