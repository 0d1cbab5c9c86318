/**
 * A store in a folder of a local or network file system.
 *
 * <p>The <em>work folder</em>, {@code _landfall/.work}, holds locks and half-written files. A file is written there and
 * then linked or renamed to its key, so it appears whole or not at all.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.store.local;
