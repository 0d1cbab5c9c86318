package dev.landfall.avro.json;

import dev.landfall.avro.DecimalType;
import dev.landfall.avro.TemporalType;
import dev.landfall.base.BadValueException;
import dev.landfall.base.BinaryWriter;
import dev.landfall.base.Budget;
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

    private enum Token {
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
     * How well a branch suits a token.
     *
     * @param rank a branch is tried only if none of a lower rank fits
     * @param plain whether the value stays the same number or text in it, as it does in every other plain branch
     */
    private record Fit(int rank, boolean plain) {}

    private record Branch(int index, Schema type, JsonValueWriter step, Fit fit, boolean wrapped) {}

    private final String expected;
    private final Map<Token, List<Branch>> candidates = new EnumMap<>(Token.class);
    private final List<Branch> wrappers = new ArrayList<>();

    JsonUnionWriter(Schema union, Function<Schema, JsonValueWriter> compiler) {
        expected = JsonValueWriter.describe(union);
        for (Schema type : union.getTypes()) {
            wrappers.add(new Branch(wrappers.size(), type, compiler.apply(type), new Fit(0, false), true));
        }
        for (Token token : Token.values()) {
            List<Branch> branches = new ArrayList<>();
            for (Branch branch : wrappers) {
                Fit fit = fit(branch.type(), token);
                if (fit != null) {
                    branches.add(new Branch(branch.index(), branch.type(), branch.step(), fit, false));
                }
            }
            branches.sort(Comparator.comparingInt(branch -> branch.fit().rank()));
            candidates.put(token, branches);
        }
    }

    @Override
    public void write(@Nullable Object value, BinaryWriter out, Budget budget, int depth) {
        List<Branch> branches = candidates.getOrDefault(token(value), List.of());
        if (value instanceof Map<?, ?> object && object.size() == 1) {
            branches = withWrappers(branches, object.keySet().iterator().next());
        }
        if (branches.size() == 1) {
            writeBranch(branches.get(0), value, out, budget, depth);
        } else {
            search(branches, value, out, budget, depth);
        }
    }

    private List<Branch> withWrappers(List<Branch> plain, @Nullable Object key) {
        List<Branch> all = new ArrayList<>(wrappers.stream()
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

    private void search(List<Branch> branches, @Nullable Object value, BinaryWriter out, Budget budget, int depth) {
        int start = out.size();
        Branch chosen = null;
        byte[] written = {};
        BadValueException nearest = null;
        for (Branch branch : branches) {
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
                throw new BadValueException(JsonValueWriter.show(value) + " is ambiguous: it fits both " + name + " and "
                        + branch.type().getFullName() + "; name the branch, as in {\"" + name + "\": ...}");
            }
            chosen = branch;
            written = Arrays.copyOfRange(out.array(), start, out.size());
        }
        if (chosen == null) {
            throw nearest != null && nearest.levels() > 0 ? nearest : JsonValueWriter.mismatch(expected, value);
        }
        out.truncate(start);
        out.writeRaw(written);
    }

    private static void writeBranch(Branch branch, @Nullable Object value, BinaryWriter out, Budget budget, int depth) {
        out.writeLong(branch.index());
        Object inner = branch.wrapped() && value instanceof Map<?, ?> object
                ? object.values().iterator().next()
                : value;
        branch.step().write(inner, out, budget, depth);
    }

    private static Token token(@Nullable Object value) {
        if (value == null) {
            return Token.NULL;
        } else if (value instanceof String) {
            return Token.TEXT;
        } else if (value instanceof Number) {
            return value instanceof BigDecimal || value instanceof Double || value instanceof Float
                    ? Token.FRACTION
                    : Token.INTEGER;
        } else if (value instanceof Boolean) {
            return Token.BOOLEAN;
        } else if (value instanceof byte[] || value instanceof ByteBuffer) {
            return Token.BYTES;
        }
        return value instanceof List ? Token.ARRAY : Token.OBJECT;
    }

    private static @Nullable Fit fit(Schema type, Token token) {
        boolean number = token == Token.INTEGER || token == Token.FRACTION;
        if (TemporalType.of(type) != null) {
            return token == Token.TEXT ? new Fit(0, false) : number ? new Fit(5, false) : null;
        }
        if (DecimalType.of(type) != null) {
            return number ? new Fit(1, true) : token == Token.TEXT ? new Fit(1, false) : null;
        }
        return switch (type.getType()) {
            case INT, LONG -> number ? new Fit(token == Token.INTEGER ? 0 : 4, true) : null;
            case DOUBLE -> number || token == Token.TEXT ? new Fit(2, true) : null;
            case FLOAT -> number || token == Token.TEXT ? new Fit(3, true) : null;
            case STRING, ENUM -> token == Token.TEXT ? new Fit(0, true) : null;
            case BYTES, FIXED -> token == Token.TEXT || token == Token.BYTES ? new Fit(0, false) : null;
            case RECORD, MAP -> token == Token.OBJECT ? new Fit(0, false) : null;
            case ARRAY -> token == Token.ARRAY ? new Fit(0, false) : null;
            case BOOLEAN -> token == Token.BOOLEAN ? new Fit(0, false) : null;
            case NULL, UNION -> token == Token.NULL ? new Fit(0, false) : null;
        };
    }
}
