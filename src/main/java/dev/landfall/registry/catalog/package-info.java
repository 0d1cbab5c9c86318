/**
 * Schemas as files, with no server.
 *
 * <p>A <em>catalog</em> is a folder or S3 prefix with one subfolder for each named registry. A <em>standalone</em>
 * registry hands out its own IDs. A <em>mirror</em> is a copy of a Confluent registry's answers, for outages. A
 * <em>note</em> is a small JSON file beside the schemas, which is written once. An <em>update set</em> is one file that
 * carries the <em>tracked</em> registries to another catalog.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.registry.catalog;
