/**
 * A record's key or value in one form, whichever converter made it.
 *
 * <p>A {@link Document} is Avro binary with a {@link RecordType}, or Java maps and lists with no schema. Its fields can
 * be looked at without decoding the rest. A <i>bare</i> value is one that is no record, such as a string; it counts as
 * a record of one field.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.input.document;
