package dev.landfall.row.value;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;

/** Reads one value of a checked row and writes it as UTF-8 text. */
@FunctionalInterface
public interface Printer {
    void print(BinaryReader in, BinaryWriter out);
}
