/**
 * Opens the registry that the settings ask for. It is apart from {@code registry} because it names the kinds that are
 * built in.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.registry.loader;
