package dev.landfall.avro.connect.write;

import dev.landfall.base.BadValueException;
import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryWriter;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Writes a struct as a record. Its fields' writers are set after it exists, since they may lead back to it. */
final class RecordWriter implements ValueWriter {
    private final StructAccess access;
    private final ValueWriter[] writers;
    private final boolean[] nullMeansDefault;

    RecordWriter(Schema schema, boolean keepNulls) {
        access = new StructAccess(schema);
        writers = new ValueWriter[schema.fields().size()];
        nullMeansDefault = new boolean[writers.length];
        schema.fields()
                .forEach(field -> nullMeansDefault[field.index()] =
                        !(keepNulls && field.schema().isOptional()));
    }

    void set(int index, ValueWriter writer) {
        writers[index] = writer;
    }

    @Override
    public void write(@Nullable Object value, BinaryWriter out, int depth) {
        Struct struct = access.accept(value);
        int inside = Limits.deeperValue(depth);
        int i = 0;
        try {
            for (; i < writers.length; i++) {
                Object field = access.get(struct, i);
                if (field == null && nullMeansDefault[i]) {
                    field = struct.schema().fields().get(i).schema().defaultValue();
                }
                writers[i].write(field, out, inside);
            }
        } catch (BadValueException e) {
            throw e.inField(access.name(i));
        }
    }
}
