package dev.landfall.row;

import dev.landfall.base.BinaryReader;
import dev.landfall.base.BinaryWriter;

/** Reads one value of a checked row and writes it as UTF-8 text. */
@FunctionalInterface
public interface Printer {
    void print(BinaryReader in, BinaryWriter out);
}
