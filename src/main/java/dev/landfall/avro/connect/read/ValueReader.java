package dev.landfall.avro.connect.read;

import dev.landfall.base.Budget;
import dev.landfall.base.bytes.BinaryReader;
import org.jspecify.annotations.Nullable;

/** Reads Avro binary of one type as a Connect value. Thread-safe. */
@FunctionalInterface
interface ValueReader {
    @Nullable
    Object read(BinaryReader in, Budget budget, int depth);
}
