/**
 * A client of Confluent's Schema Registry.
 *
 * <p>A <em>context</em> is a part of the registry that counts its own IDs. A <em>rule</em> is code that the registry
 * asks clients to run on values, such as field encryption; Landfall runs none.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.registry.confluent;
