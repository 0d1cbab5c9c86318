/** The sink connector, its task, settings and batching. */
@NullMarked
package dev.landfall.sink;

import org.jspecify.annotations.NullMarked;
