package dev.landfall.avro;

import dev.landfall.base.BadValueException;
import dev.landfall.base.Budget;
import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.Schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites Avro binary of one schema as that of another, and checks it on the way. Fields are matched by name or alias,
 * and a missing one takes its default. Only a value that does not fit is refused, never a whole schema. Thread-safe.
 */
public final class Transcoder {
    private static final int VALUE_COST = 8;

    @FunctionalInterface
    interface CopyStep {
        void copy(BinaryReader in, BinaryWriter out, Budget budget, int depth);
    }

    private final boolean mayDrop;
    private final Map<Schema, Map<Schema, CopyStep>> records = new IdentityHashMap<>();
    private final CopyStep root;

    private Transcoder(Schema from, Schema to, boolean mayDrop) {
        this.mayDrop = mayDrop;
        root = compile(from, to);
    }

    /**
     * For reading with another schema. Fields that it lacks are dropped, and an unknown enum symbol takes its default.
     */
    public static Transcoder forReading(Schema from, Schema to) {
        return new Transcoder(from, to, true);
    }

    /** For writing with another schema. Nothing may be lost, so a field that it lacks must be null. */
    public static Transcoder forWriting(Schema from, Schema to) {
        return new Transcoder(from, to, false);
    }

    /** Converts all that is left in {@code in}. */
    public void copy(BinaryReader in, BinaryWriter out) {
        root.copy(in, out, Budget.ofHeap(in.remaining()), 0);
        Frame.requireEnd(in);
    }

    private CopyStep compile(Schema from, Schema to) {
        if (from.isUnion()) {
            CopyStep[] branches =
                    from.getTypes().stream().map(type -> compile(type, to)).toArray(CopyStep[]::new);
            return (in, out, budget, depth) -> branches[in.readIndex(branches.length)].copy(in, out, budget, depth);
        }
        CopyStep step = to.isUnion() ? intoUnion(from, to) : convert(from, to);
        if (step != null) {
            return step;
        }
        return (in, out, budget, depth) -> {
            throw new BadValueException("the value is " + AvroTypes.describe(from) + ", but the other schema calls for "
                    + AvroTypes.describe(to));
        };
    }

    private @Nullable CopyStep convert(Schema from, Schema to) {
        if (from.getType() != to.getType()) {
            return TypePromotions.between(from, to, mayDrop);
        }
        return switch (from.getType()) {
            case ARRAY -> items(compile(from.getElementType(), to.getElementType()), false);
            case MAP -> items(compile(from.getValueType(), to.getValueType()), true);
            case RECORD -> {
                CopyStep known = records.getOrDefault(from, Map.of()).get(to);
                yield known != null ? known : record(from, to);
            }
            default -> TypePromotions.between(from, to, mayDrop);
        };
    }

    private @Nullable CopyStep intoUnion(Schema from, Schema union) {
        List<Schema> types = union.getTypes();
        for (int closeness = 0; closeness <= 3; closeness++) {
            for (int i = 0; i < types.size(); i++) {
                CopyStep step = closeness(from, types.get(i), union) == closeness ? convert(from, types.get(i)) : null;
                if (step != null) {
                    int index = i;
                    return (in, out, budget, depth) -> {
                        out.writeLong(index);
                        step.copy(in, out, budget, depth);
                    };
                }
            }
        }
        return null;
    }

    /**
     * Ranks a union's branch as the target of a value; the lowest that converts wins. 0 is the same type and full name,
     * 1 the same simple name or an alias, 2 an unnamed type later in Avro's order (long for an int), and 3 any other
     * unnamed type. A named type of another name is 3 if it is the union's only branch besides null, and otherwise
     * never fits.
     */
    private static int closeness(Schema from, Schema branch, Schema union) {
        if (from.getType() == branch.getType() && from.getFullName().equals(branch.getFullName())) {
            return 0;
        }
        if (!AvroTypes.isNamed(branch)) {
            return branch.getType().compareTo(from.getType()) > 0 ? 2 : 3;
        }
        if (from.getName().equals(branch.getName()) || branch.getAliases().contains(from.getFullName())) {
            return 1;
        }
        return union.getTypes().size() == (union.isNullable() ? 2 : 1) ? 3 : Integer.MAX_VALUE;
    }

    private static CopyStep items(CopyStep item, boolean keyed) {
        return (in, out, budget, depth) -> {
            int inside = Limits.deeperValue(depth);
            long index = 0;
            for (long count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
                budget.spend(count, 2 * VALUE_COST);
                out.writeLong(count);
                try {
                    for (long end = index + count; index < end; index++) {
                        if (keyed) {
                            TypePromotions.copyString(in, out, budget, depth);
                        }
                        item.copy(in, out, budget, inside);
                    }
                } catch (BadValueException e) {
                    throw e.inItem(index);
                }
            }
            out.writeByte(0);
        };
    }

    private CopyStep record(Schema from, Schema to) {
        RecordStep record = new RecordStep(from, to);
        records.computeIfAbsent(from, key -> new IdentityHashMap<>()).put(to, record);
        for (Field field : from.getFields()) {
            record.steps[field.pos()] = fieldStep(field, record);
        }
        return record;
    }

    private CopyStep fieldStep(Field field, RecordStep record) {
        Schema type = field.schema();
        for (Field target : record.targets) {
            if (record.sources[target.pos()] == field.pos()) {
                return compile(type, target.schema());
            }
        }
        if (mayDrop) {
            return compile(type, type);
        }
        return (in, out, budget, depth) -> {
            Schema given = type.isUnion()
                    ? type.getTypes().get(in.readIndex(type.getTypes().size()))
                    : type;
            if (given.getType() != Type.NULL) {
                throw new BadValueException("the schema to write with has no such field, so its value would be lost;"
                        + " add the field there, or drop it with a ReplaceField transform");
            }
        };
    }

    /** Writes the fields in the order they come, then rearranges the bytes if the target wants another. */
    private static final class RecordStep implements CopyStep {
        private final List<Field> fields;
        private final List<Field> targets;
        private final CopyStep[] steps;
        private final int[] sources;
        private final byte[][] defaults;
        private final boolean sameOrder;

        RecordStep(Schema from, Schema to) {
            fields = from.getFields();
            targets = to.getFields();
            steps = new CopyStep[fields.size()];
            sources = targets.stream()
                    .mapToInt(target -> source(from, to, target))
                    .toArray();
            defaults = new byte[sources.length][];
            boolean inOrder = sources.length == steps.length;
            for (int i = 0; i < sources.length; i++) {
                inOrder &= sources[i] == i;
                if (sources[i] < 0) {
                    defaults[i] = DefaultEncoder.of(targets.get(i));
                }
            }
            sameOrder = inOrder;
        }

        /**
         * The position of the field that fills {@code target}, or -1. A match by name beats one by alias, and of two
         * targets with the same alias the first gets the field.
         */
        private static int source(Schema from, Schema to, Field target) {
            Field named = from.getField(target.name());
            if (named != null) {
                return named.pos();
            }
            return target.aliases().stream()
                    .filter(alias -> from.getField(alias) != null && to.getField(alias) == null)
                    .filter(alias -> to.getFields().subList(0, target.pos()).stream()
                            .noneMatch(earlier -> earlier.aliases().contains(alias)))
                    .mapToInt(alias -> from.getField(alias).pos())
                    .findFirst()
                    .orElse(-1);
        }

        @Override
        public void copy(BinaryReader in, BinaryWriter out, Budget budget, int depth) {
            int inside = Limits.deeperValue(depth);
            budget.spend(steps.length + 1, VALUE_COST);
            int start = out.size();
            int[] ends = new int[steps.length + 1];
            for (int i = 0; i < steps.length; i++) {
                try {
                    steps[i].copy(in, out, budget, inside);
                } catch (BadValueException e) {
                    throw e.inField(fields.get(i).name());
                }
                ends[i + 1] = out.size() - start;
            }
            if (sameOrder) {
                return;
            }
            byte[] written = Arrays.copyOfRange(out.array(), start, out.size());
            out.truncate(start);
            for (int i = 0; i < sources.length; i++) {
                if (sources[i] >= 0) {
                    out.writeRaw(written, ends[sources[i]], ends[sources[i] + 1] - ends[sources[i]]);
                    continue;
                }
                try {
                    DefaultEncoder.writeDefault(defaults[i], out, budget);
                } catch (BadValueException e) {
                    throw e.inField(targets.get(i).name());
                }
            }
        }
    }
}
