/**
 * A store in Amazon S3 or a compatible service. No other package names the AWS SDK.
 *
 * <p>A <em>path</em> is a key with the root's prefix before it, which is what S3 itself calls a key. A <em>part</em> is
 * one piece of a multipart upload.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.store.s3;
