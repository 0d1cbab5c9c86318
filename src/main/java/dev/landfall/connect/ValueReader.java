package dev.landfall.connect;

import dev.landfall.avro.BinaryReader;
import dev.landfall.avro.Budget;
import org.jspecify.annotations.Nullable;

/** Reads Avro binary of one type as a Connect value. Thread-safe. */
@FunctionalInterface
interface ValueReader {
    @Nullable
    Object read(BinaryReader in, Budget budget, int depth);
}
