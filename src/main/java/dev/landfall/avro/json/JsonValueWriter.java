package dev.landfall.avro.json;

import dev.landfall.base.Budget;
import dev.landfall.base.bytes.BinaryWriter;
import org.jspecify.annotations.Nullable;

/** Writes one parsed JSON value as Avro binary of one type. */
@FunctionalInterface
interface JsonValueWriter {
    void write(@Nullable Object value, BinaryWriter out, Budget budget, int depth);
}
