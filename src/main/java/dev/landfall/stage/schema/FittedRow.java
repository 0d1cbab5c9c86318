package dev.landfall.stage.schema;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.spool.SpooledRow;
import java.util.BitSet;

/**
 * A spooled row in the columns of its file's schema. It is valid until the next row is fitted.
 *
 * @param columns the schema's columns, and then those from Kafka. In a change, each of the schema's has a null flag
 * @param mask {@link Change#mask} in terms of the schema's columns; empty for a plain record
 * @param ownSchema whether the schema is the one that the record brought, and not an inferred or a borrowed one
 */
public record FittedRow(SpooledRow spooled, BinaryReader columns, BitSet mask, boolean ownSchema) {}
