/**
 * Objects in S3 or a local folder, with the conditional writes that landing exactly once needs.
 *
 * <p>A <em>store</em> holds objects under one root. A <em>key</em> is an object's path from that root, and a
 * <em>folder</em> is a key's start that ends in a slash. A <em>version</em> is a token that changes with an object's
 * content. A <em>conditional write</em> succeeds only if the key is free, or still has a given version. Each kind of
 * store is a subpackage, which {@link dev.landfall.store.Stores} finds by the URL's scheme.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.store;
