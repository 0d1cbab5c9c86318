package dev.landfall.table;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The type of a column or of a part of one. A nullable value is encoded as the Avro union of null and the type.
 *
 * @param size a decimal's precision, or the declared length of text or bytes; 0 if unknown
 * @param parts a struct's fields, a list's element, a map's key and value, or a union's branches
 */
public record ColumnType(ColumnKind kind, boolean nullable, int size, int scale, List<Field> parts) {
    public static final int MAX_PRECISION = 38;

    private static final String POSITIONAL_MEMBER = "member";

    /** A stored schema has no flag for a positional union: it is one whose first member has this name. */
    public static final String FIRST_POSITIONAL_MEMBER = POSITIONAL_MEMBER + 0;

    public static ColumnType of(ColumnKind kind) {
        return sized(kind, 0);
    }

    public static ColumnType sized(ColumnKind kind, int length) {
        return new ColumnType(kind, false, length, 0, List.of());
    }

    public static ColumnType decimal(int precision, int scale) {
        return new ColumnType(ColumnKind.DECIMAL, false, precision, scale, List.of());
    }

    public static ColumnType struct(List<Field> fields) {
        return nested(ColumnKind.STRUCT, fields);
    }

    public static ColumnType list(ColumnType element) {
        return nested(ColumnKind.LIST, List.of(new Field("element", element)));
    }

    public static ColumnType map(ColumnType key, ColumnType value) {
        return nested(ColumnKind.MAP, List.of(new Field("key", key), new Field("value", value)));
    }

    public static ColumnType positionalUnion(List<ColumnType> branches) {
        return nested(
                ColumnKind.UNION,
                IntStream.range(0, branches.size())
                        .mapToObj(i -> new Field(POSITIONAL_MEMBER + i, branches.get(i)))
                        .toList());
    }

    /** @param branches none of which is named {@link #FIRST_POSITIONAL_MEMBER} */
    public static ColumnType namedUnion(List<Field> branches) {
        return nested(ColumnKind.UNION, branches);
    }

    private static ColumnType nested(ColumnKind kind, List<Field> parts) {
        return new ColumnType(kind, false, 0, 0, List.copyOf(parts));
    }

    public ColumnType orNull() {
        return nullable ? this : new ColumnType(kind, true, size, scale, parts);
    }

    public ColumnType required() {
        return nullable ? new ColumnType(kind, false, size, scale, parts) : this;
    }

    public ColumnType part(int index) {
        return parts.get(index).type();
    }

    public boolean isPositionalUnion() {
        return kind == ColumnKind.UNION && parts.get(0).name().equals(FIRST_POSITIONAL_MEMBER);
    }
}
