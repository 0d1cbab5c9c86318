/** Where schemas and their IDs come from: a Confluent registry, a catalog, or a plugin. */
@NullMarked
package dev.landfall.registry;

import org.jspecify.annotations.NullMarked;
