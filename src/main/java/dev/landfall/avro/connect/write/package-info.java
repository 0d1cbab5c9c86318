/**
 * Connect data as Avro binary, by one of two sets of rules. <em>Confluent's rules</em> ({@link
 * dev.landfall.avro.connect.write.ConnectToAvro}) give the same Avro schema as Confluent's converter, and refuse what
 * it refuses. The <em>lossless rules</em> ({@link dev.landfall.avro.connect.write.LosslessAvro}) take any Connect
 * schema, and are for the sink's own rows.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.avro.connect.write;
