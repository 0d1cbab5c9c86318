package dev.landfall.table;

import dev.landfall.avro.BinaryReader;
import dev.landfall.avro.BinaryWriter;

/** Reads one value of a checked row and writes it as UTF-8 text. */
@FunctionalInterface
public interface Printer {
    void print(BinaryReader in, BinaryWriter out);
}
