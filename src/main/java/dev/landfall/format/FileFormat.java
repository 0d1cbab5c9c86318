package dev.landfall.format;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.table.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** A kind of data file, with its settings. Thread-safe. */
public interface FileFormat {

    /** Writes one file. Rows were checked when they were accepted, so none can fail it. */
    interface Writer extends AutoCloseable {
        void write(BinaryReader row) throws IOException;

        /** The bytes so far. The finished file has at least this many. */
        long size();

        /** Completes the file and leaves its stream open. */
        void finish() throws IOException;

        /** Frees native memory, whether or not the file was finished. */
        @Override
        void close();
    }

    Writer open(List<Field> columns, OutputStream file) throws IOException;

    /** What follows a file's name, such as {@code .csv.gz}. */
    String suffix();

    String contentType();

    /** A guess at the stored bytes for each byte of rows. It sizes a table's files until one has been measured. */
    double typicalRatio();
}
