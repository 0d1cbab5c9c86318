package dev.landfall.avro.json;

import dev.landfall.avro.AvroTypes;
import dev.landfall.avro.DecimalType;
import dev.landfall.avro.TemporalType;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Budget;
import dev.landfall.base.bytes.BinaryWriter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Picks the branch of a union for a JSON value, plain or wrapped as {@code {"type": value}}. A value that fits branches
 * in which it would mean different things is refused.
 */
final class JsonUnionWriter implements JsonValueWriter {
    /** What trying a branch costs, which bounds the search through unions nested in each other. */
    private static final int TRIAL_COST = 32;

    private enum JsonKind {
        NULL,
        BOOLEAN,
        INTEGER,
        FRACTION,
        TEXT,
        BYTES,
        ARRAY,
        OBJECT
    }

    /**
     * How well a branch suits a kind of JSON value.
     *
     * @param rank a branch is tried only if none of a lower rank fits, so 5 goes to an int before a double
     * @param plain whether the branch keeps the value as the same number or text. If two plain branches fit, such as
     *     int and long, the first is taken. Any other two, such as string and bytes, are ambiguous.
     */
    private record BranchFit(int rank, boolean plain) {}

    private record UnionBranch(int index, Schema type, JsonValueWriter step, BranchFit fit, boolean wrapped) {}

    private final String expected;
    private final Map<JsonKind, List<UnionBranch>> candidates = new EnumMap<>(JsonKind.class);
    private final List<UnionBranch> wrappers = new ArrayList<>();

    JsonUnionWriter(Schema union, Function<Schema, JsonValueWriter> compiler) {
        expected = AvroTypes.describe(union);
        for (Schema type : union.getTypes()) {
            wrappers.add(new UnionBranch(wrappers.size(), type, compiler.apply(type), new BranchFit(0, false), true));
        }
        for (JsonKind kind : JsonKind.values()) {
            List<UnionBranch> branches = new ArrayList<>();
            for (UnionBranch branch : wrappers) {
                BranchFit fit = fit(branch.type(), kind);
                if (fit != null) {
                    branches.add(new UnionBranch(branch.index(), branch.type(), branch.step(), fit, false));
                }
            }
            branches.sort(Comparator.comparingInt(branch -> branch.fit().rank()));
            candidates.put(kind, branches);
        }
    }

    @Override
    public void write(@Nullable Object value, BinaryWriter out, Budget budget, int depth) {
        List<UnionBranch> branches = candidates.getOrDefault(kind(value), List.of());
        if (value instanceof Map<?, ?> object && object.size() == 1) {
            branches = withWrappers(branches, object.keySet().iterator().next());
        }
        if (branches.size() == 1) {
            writeBranch(branches.get(0), value, out, budget, depth);
        } else {
            search(branches, value, out, budget, depth);
        }
    }

    private List<UnionBranch> withWrappers(List<UnionBranch> plain, @Nullable Object key) {
        List<UnionBranch> all = new ArrayList<>(wrappers.stream()
                .filter(branch -> branch.type().getFullName().equals(key))
                .toList());
        if (all.isEmpty()) {
            wrappers.stream()
                    .filter(branch -> branch.type().getName().equals(key))
                    .forEach(all::add);
        }
        all.addAll(plain);
        return all;
    }

    private void search(
            List<UnionBranch> branches, @Nullable Object value, BinaryWriter out, Budget budget, int depth) {
        int start = out.size();
        UnionBranch chosen = null;
        byte[] written = {};
        BadValueException nearest = null;
        for (UnionBranch branch : branches) {
            if (chosen != null
                    && (branch.fit().rank() > chosen.fit().rank()
                            || (branch.fit().plain() && chosen.fit().plain()))) {
                continue;
            }
            budget.spend(TRIAL_COST);
            out.truncate(start);
            try {
                writeBranch(branch, value, out, budget, depth);
            } catch (BadValueException e) {
                if (budget.isSpent()) {
                    throw e;
                }
                nearest = nearest == null || e.levels() > nearest.levels() ? e : nearest;
                continue;
            }
            if (chosen != null) {
                String name = chosen.type().getFullName();
                budget.abandon();
                throw new BadValueException(AvroTypes.show(value) + " is ambiguous: it fits both " + name + " and "
                        + branch.type().getFullName() + "; name the branch, as in {\"" + name + "\": ...}");
            }
            chosen = branch;
            written = Arrays.copyOfRange(out.array(), start, out.size());
        }
        if (chosen == null) {
            throw nearest != null && nearest.levels() > 0 ? nearest : AvroTypes.mismatch(expected, value);
        }
        out.truncate(start);
        out.writeRaw(written);
    }

    private static void writeBranch(
            UnionBranch branch, @Nullable Object value, BinaryWriter out, Budget budget, int depth) {
        out.writeLong(branch.index());
        Object inner = branch.wrapped() && value instanceof Map<?, ?> object
                ? object.values().iterator().next()
                : value;
        branch.step().write(inner, out, budget, depth);
    }

    private static JsonKind kind(@Nullable Object value) {
        if (value == null) {
            return JsonKind.NULL;
        } else if (value instanceof String) {
            return JsonKind.TEXT;
        } else if (value instanceof Number) {
            return value instanceof BigDecimal || value instanceof Double || value instanceof Float
                    ? JsonKind.FRACTION
                    : JsonKind.INTEGER;
        } else if (value instanceof Boolean) {
            return JsonKind.BOOLEAN;
        } else if (value instanceof byte[] || value instanceof ByteBuffer) {
            return JsonKind.BYTES;
        }
        return value instanceof List ? JsonKind.ARRAY : JsonKind.OBJECT;
    }

    private static @Nullable BranchFit fit(Schema type, JsonKind kind) {
        boolean number = kind == JsonKind.INTEGER || kind == JsonKind.FRACTION;
        if (TemporalType.of(type) != null) {
            return kind == JsonKind.TEXT ? new BranchFit(0, false) : number ? new BranchFit(5, false) : null;
        }
        if (DecimalType.of(type) != null) {
            return number ? new BranchFit(1, true) : kind == JsonKind.TEXT ? new BranchFit(1, false) : null;
        }
        return switch (type.getType()) {
            case INT, LONG -> number ? new BranchFit(kind == JsonKind.INTEGER ? 0 : 4, true) : null;
            case DOUBLE -> number || kind == JsonKind.TEXT ? new BranchFit(2, true) : null;
            case FLOAT -> number || kind == JsonKind.TEXT ? new BranchFit(3, true) : null;
            case STRING, ENUM -> kind == JsonKind.TEXT ? new BranchFit(0, true) : null;
            case BYTES, FIXED -> kind == JsonKind.TEXT || kind == JsonKind.BYTES ? new BranchFit(0, false) : null;
            case RECORD, MAP -> kind == JsonKind.OBJECT ? new BranchFit(0, false) : null;
            case ARRAY -> kind == JsonKind.ARRAY ? new BranchFit(0, false) : null;
            case BOOLEAN -> kind == JsonKind.BOOLEAN ? new BranchFit(0, false) : null;
            case NULL, UNION -> kind == JsonKind.NULL ? new BranchFit(0, false) : null;
        };
    }
}
