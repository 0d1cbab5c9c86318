/**
 * The public API for sources of schemas, and the settings that reach one.
 *
 * <p>A <em>registry</em> maps each <em>ID</em> to one schema for good. A <em>subject</em>, such as {@code
 * orders-value}, is a named list of schemas, whose positions are its <em>versions</em>. A <em>reference</em> names the
 * subject and version that define a type which a schema only uses.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.registry;
