/**
 * Avro schemas and Avro binary, read within bounds. Nothing here builds Avro's generic records.
 *
 * <p>A <em>message</em> is a {@link dev.landfall.avro.Frame}, which names the schema, and then a <em>body</em> of Avro
 * binary. To <em>transcode</em> is to rewrite a body of one schema as a body of another. A <em>leaf</em> is a type that
 * holds no other type. Here and in the subpackages, a schema is <em>compiled</em> once into a tree of small functions,
 * and each value only runs that tree.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.avro;
