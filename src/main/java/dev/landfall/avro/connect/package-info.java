/**
 * What reading ({@code .read}) and writing ({@code .write}) Connect data as Avro have in common. Both follow
 * Confluent's converter, so that either can take its place on an existing topic.
 *
 * <p>An <em>annotation</em> is an Avro property or a Connect parameter that carries what the other type system lacks,
 * such as {@code connect.type=int8} on an Avro int. A <em>union struct</em> is a Connect struct with one optional field
 * for each branch of an Avro union.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.avro.connect;
