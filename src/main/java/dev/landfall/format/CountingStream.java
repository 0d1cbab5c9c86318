package dev.landfall.format;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.parquet.io.PositionOutputStream;

/** Counts what passes to a file. Closing it leaves the file open, and drops whatever is written after. */
public final class CountingStream extends PositionOutputStream {
    private OutputStream file;
    private long count;

    public CountingStream(OutputStream file) {
        this.file = file;
    }

    @Override
    public long getPos() {
        return count;
    }

    @Override
    public void write(int value) throws IOException {
        file.write(value);
        count++;
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        file.write(bytes, from, length);
        count += length;
    }

    @Override
    public void close() {
        file = OutputStream.nullOutputStream();
    }
}
