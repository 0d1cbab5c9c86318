/**
 * The columns of a landing's files, and their types as the {@code .dfm} names them. A file of changes begins with <i>header
 * columns</i>. The table's own columns follow, and then those from Kafka.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.destination.landing.columns;
