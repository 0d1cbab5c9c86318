package dev.landfall.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;

/** Messages in Confluent's wire format, written by Apache Avro and by none of the product's code. */
public final class AvroMessages {
    private AvroMessages() {}

    public static GenericRecord record(Schema schema, Object... values) {
        GenericRecord record = new GenericData.Record(schema);
        for (int i = 0; i < values.length; i++) {
            record.put(i, values[i]);
        }
        return record;
    }

    public static byte[] framed(int schemaId, GenericRecord record) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes(ByteBuffer.allocate(5).putInt(1, schemaId).array());
        try {
            new GenericDatumWriter<>(record.getSchema())
                    .write(record, EncoderFactory.get().directBinaryEncoder(out, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    /** A new catalog, with a file such as {@code standalone/7.avsc} for each schema. */
    public static Path catalog(Map<Integer, Schema> schemas) {
        Path catalog = Sandbox.newFolder("catalog");
        Path registry = Sandbox.unchecked(() -> Files.createDirectory(catalog.resolve("standalone")));
        schemas.forEach((id, schema) ->
                Sandbox.unchecked(() -> Files.writeString(registry.resolve(id + ".avsc"), schema.toString(true))));
        return catalog;
    }
}
