package dev.landfall.readers;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * A condition on one column.
 *
 * @param path a column, or {@code column.field}
 * @param operator {@code =}, {@code <>}, {@code <} or {@code >}
 * @param value null with {@code =} or {@code <>} asks whether the column is null
 */
record Filter(String path, String operator, Object value) {
    /** @param nanIsGreatest whether NaN equals itself and lies above all numbers, and not as IEEE 754 has it */
    boolean matches(Object cell, boolean nanIsGreatest) {
        if (value == null) {
            return (cell == null) == operator.equals("=");
        } else if (cell == null) {
            return false;
        } else if (!nanIsGreatest && (isNan(cell) || isNan(value))) {
            return operator.equals("<>");
        }
        int order = compare(cell, value);
        return order == 0 ? operator.equals("=") : operator.contains(order < 0 ? "<" : ">");
    }

    private static boolean isNan(Object value) {
        return isReal(value) && Double.isNaN(((Number) value).doubleValue());
    }

    private static boolean isReal(Object value) {
        return value instanceof Float || value instanceof Double;
    }

    /** The two zeros are equal, and text is ordered by its UTF-8 bytes. */
    @SuppressWarnings("unchecked")
    private static int compare(Object a, Object b) {
        if (isReal(a)) {
            return Double.compare(((Number) a).doubleValue() + 0.0, ((Number) b).doubleValue() + 0.0);
        } else if (a instanceof String text) {
            return compare(text.getBytes(StandardCharsets.UTF_8), ((String) b).getBytes(StandardCharsets.UTF_8));
        }
        return a instanceof byte[] bytes
                ? Arrays.compareUnsigned(bytes, (byte[]) b)
                : ((Comparable<Object>) a).compareTo(b);
    }

    @Override
    public String toString() {
        return path + " " + operator + " " + (value instanceof byte[] ? Cells.text(value) : value);
    }
}
