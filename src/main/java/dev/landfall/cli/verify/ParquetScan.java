package dev.landfall.cli.verify;

import static dev.landfall.base.Plurals.count;

import dev.landfall.destination.landing.Dfm;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Reads a Parquet file's row count and columns from its footer, keeping only the end of the stream. */
final class ParquetScan {
    private static final int MAX_FOOTER_BYTES = 16 << 20;
    private static final int TRAILER_BYTES = 8;
    private static final int MAGIC = 0x31524150;
    private static final Map<String, Type> PHYSICAL_TYPES = Map.ofEntries(
            Map.entry("BOOLEAN", Type.BOOLEAN),
            Map.entry("INT1", Type.INT32),
            Map.entry("INT2", Type.INT32),
            Map.entry("INT4", Type.INT32),
            Map.entry("INT8", Type.INT64),
            Map.entry("REAL4", Type.FLOAT),
            Map.entry("REAL8", Type.DOUBLE),
            Map.entry("NUMERIC", Type.FIXED_LEN_BYTE_ARRAY),
            Map.entry("STRING", Type.BYTE_ARRAY),
            Map.entry("BYTES", Type.BYTE_ARRAY),
            Map.entry("DATE", Type.INT32),
            Map.entry("TIME", Type.INT64),
            Map.entry("DATETIME", Type.INT64));

    private ParquetScan() {}

    static FileCheck.ScanResult run(InputStream in, long size, Dfm dfm) throws IOException {
        byte[] tail = new byte[(int) Math.min(size, MAX_FOOTER_BYTES)];
        // Read, not skipped, so that it is hashed.
        for (long before = size - tail.length; before > 0; before -= tail.length) {
            in.readNBytes(tail, 0, (int) Math.min(before, tail.length));
        }
        int end = in.readNBytes(tail, 0, tail.length) - TRAILER_BYTES;
        ByteBuffer numbers = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN);
        int length = end < 0 || numbers.getInt(end + Integer.BYTES) != MAGIC ? -1 : numbers.getInt(end);
        if (length < 0 || length > end) {
            throw new IOException(
                    length > end && size > tail.length ? "its footer is over 16 MiB" : "it has no footer");
        }
        FileMetaData footer;
        try {
            footer = Util.readFileMetaData(new ByteArrayInputStream(tail, end - length, length));
        } catch (IOException | RuntimeException e) {
            throw new IOException("its footer is damaged", e);
        }
        return new FileCheck.ScanResult(footer.getNum_rows(), difference(topLevel(footer.getSchema()), dfm));
    }

    /** The schema is a tree in depth-first order. */
    private static List<SchemaElement> topLevel(List<SchemaElement> schema) {
        List<SchemaElement> columns = new ArrayList<>();
        long nested = 0;
        for (SchemaElement element : schema.subList(Math.min(1, schema.size()), schema.size())) {
            if (nested == 0) {
                columns.add(element);
            } else {
                nested--;
            }
            nested += element.getNum_children();
        }
        return columns;
    }

    private static @Nullable String difference(List<SchemaElement> found, Dfm dfm) {
        List<Dfm.DfmColumn> columns = dfm.columns();
        if (found.size() != columns.size()) {
            return "it has " + count(found.size(), "column") + ", not " + columns.size();
        }
        for (int i = 0; i < columns.size(); i++) {
            SchemaElement element = found.get(i);
            String name = columns.get(i).name();
            String type = columns.get(i).type();
            if (!element.getName().equals(name)) {
                return "column " + (i + 1) + " is " + element.getName() + ", not " + name;
            }
            // Another writer may store a type in another way.
            if (dfm.hasExtensions()
                    && PHYSICAL_TYPES.containsKey(type)
                    && (PHYSICAL_TYPES.get(type) != element.getType()
                            || columns.get(i).scale() != element.getScale())) {
                return name + " is not stored as that " + type;
            }
        }
        return null;
    }
}
