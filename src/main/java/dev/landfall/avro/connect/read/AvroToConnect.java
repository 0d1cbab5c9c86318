package dev.landfall.avro.connect.read;

import dev.landfall.avro.Frame;
import dev.landfall.avro.connect.AnyValueRecord;
import dev.landfall.avro.connect.ConversionOptions;
import dev.landfall.base.Budget;
import dev.landfall.base.bytes.BinaryReader;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/** Reads Avro binary of one schema as Connect data, as Confluent's converter does. Thread-safe. */
public final class AvroToConnect {
    private final @Nullable Schema schema;
    private final ValueReader reader;

    /** @param version the schema's version in its subject, if known */
    public AvroToConnect(org.apache.avro.Schema avro, @Nullable Integer version, ConversionOptions options) {
        if (AnyValueRecord.SCHEMA.equals(avro)) {
            schema = null;
            reader = ValueReaders::readAnyValue;
        } else {
            ReaderCompiler.CompiledReader compiled = ReaderCompiler.compile(avro, version, options);
            schema = compiled.schema();
            reader = compiled.reader();
        }
    }

    /** Reads all that is left in {@code in}. Every result has the same schema instance. */
    public SchemaAndValue read(BinaryReader in) {
        Object value = reader.read(in, Budget.ofHeap(in.remaining()), 0);
        Frame.requireEnd(in);
        return new SchemaAndValue(schema, value);
    }
}
