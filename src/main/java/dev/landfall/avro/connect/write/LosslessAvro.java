package dev.landfall.avro.connect.write;

import dev.landfall.avro.connect.ConversionOptions;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryWriter;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Any Connect schema as an Avro schema, and its values as Avro binary. No name or shape is refused. Thread-safe.
 *
 * <ul>
 *   <li>A field whose name Avro forbids gets a legal one, and the exact name in the field property
 *       {@code landfall.name}. Illegal and clashing type names are replaced; {@code connect.name} keeps the exact one.
 *   <li>Types keep {@code connect.parameters}, {@code connect.type} and their logical type, but no default, doc or
 *       version. An optional type is {@code ["null", T]}.
 *   <li>A union struct becomes a union if its branches form a legal one. An enum is a string and a decimal is bytes,
 *       unless a union has another branch of that type.
 *   <li>A map whose keys are not required strings is an array of records marked {@code connect.internal.type=MapEntry}.
 * </ul>
 */
public final class LosslessAvro {
    private final WriterCompiler.CompiledWriter compiled;

    private LosslessAvro(WriterCompiler.CompiledWriter compiled) {
        this.compiled = compiled;
    }

    /** @throws BadValueException if the schema is nested deeper than {@link Limits#SCHEMA_DEPTH} */
    public static LosslessAvro of(Schema schema) {
        return new LosslessAvro(new WriterCompiler(ConversionOptions.DEFAULT, true).compile(schema, 0));
    }

    public org.apache.avro.Schema avroSchema() {
        return compiled.avro();
    }

    /**
     * Appends the value. An explicit null stays null; a required field left unset takes its default.
     *
     * @throws BadValueException with the path of the field at fault; part of the value may have been written
     */
    public void write(@Nullable Object value, BinaryWriter out) {
        compiled.writer().write(value, out, 0);
    }
}
