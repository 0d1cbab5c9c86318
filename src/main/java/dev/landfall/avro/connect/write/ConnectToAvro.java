package dev.landfall.avro.connect.write;

import dev.landfall.avro.connect.ConversionOptions;
import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryWriter;
import org.apache.avro.AvroRuntimeException;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Writes Connect data of one schema, or of none, with the Avro schema that Confluent's converter gives it. Thread-safe. */
public final class ConnectToAvro {
    private final WriterCompiler.CompiledWriter compiled;

    public ConnectToAvro(@Nullable Schema schema, ConversionOptions options) {
        try {
            compiled = new WriterCompiler(options, false).compile(schema, 0);
        } catch (AvroRuntimeException e) {
            throw new BadValueException("its schema is not legal in Avro: " + e.getMessage()
                    + (options.scrubNames()
                            ? "; rename it with a transform"
                            : "; for a name, set scrub.invalid.names=true"));
        }
    }

    public org.apache.avro.Schema avroSchema() {
        return compiled.avro();
    }

    public void write(@Nullable Object value, BinaryWriter out) {
        compiled.writer().write(value, out, 0);
    }
}
