package dev.landfall.avro.connect.write;

import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryWriter;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Writes a struct with one field for each branch as a union. If it is optional, null is the first branch. */
final class UnionWriter implements ValueWriter {
    private final StructAccess access;
    private final ValueWriter[] branches;
    private final boolean optional;

    UnionWriter(Schema schema, List<ValueWriter> branches) {
        this.access = new StructAccess(schema);
        this.branches = branches.toArray(ValueWriter[]::new);
        this.optional = schema.isOptional();
    }

    @Override
    public void write(@Nullable Object value, BinaryWriter out, int depth) {
        if (value == null && optional) {
            out.writeByte(0);
            return;
        }
        Struct struct = access.accept(value);
        int chosen = chosenBranch(struct);
        if (chosen < 0 && !optional) {
            throw new BadValueException("no branch of the union is set, but it is not optional");
        }
        out.writeLong(optional ? chosen + 1 : chosen);
        if (chosen >= 0) {
            try {
                branches[chosen].write(access.get(struct, chosen), out, depth);
            } catch (BadValueException e) {
                throw e.inField(access.name(chosen));
            }
        }
    }

    private int chosenBranch(Struct struct) {
        int chosen = -1;
        for (int i = 0; i < branches.length; i++) {
            if (access.get(struct, i) != null) {
                if (chosen >= 0) {
                    throw new BadValueException("a union holds one value, but its branches " + access.name(chosen)
                            + " and " + access.name(i) + " are both set");
                }
                chosen = i;
            }
        }
        return chosen;
    }
}
