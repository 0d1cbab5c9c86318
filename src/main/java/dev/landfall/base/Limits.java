package dev.landfall.base;

/** How large a schema or a value may be. Past these it is refused, so that no input can exhaust the heap or the stack. */
public final class Limits {
    /** Records, arrays and maps inside each other, in a schema. */
    public static final int SCHEMA_DEPTH = 200;

    /** Records, arrays and maps inside each other, in a value. Only a recursive schema lets a value get this deep. */
    public static final int VALUE_DEPTH = 1000;

    /** The characters of one schema's text. */
    public static final int SCHEMA_CHARS = 8 << 20;

    /** The types and enum symbols of a schema as Connect holds it, where a named type is repeated at each use. */
    public static final int SCHEMA_TYPES = 200_000;

    /** The digits of a decimal. Converting one to or from text takes quadratic time. */
    public static final int DECIMAL_DIGITS = 150_000;

    /** The most that this JVM's heap can grow to. */
    public static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

    private static final int MOST_ROW_BYTES = 64 << 20;

    /** One record, with the parts that do not land. Connect and the sink together can hold eleven copies of it. */
    public static final int RECORD_BYTES = (int) Math.min(1 << 30, HEAP_BYTES / 15);

    /** The rows made from one record. */
    public static final int ROW_BYTES = Math.min(MOST_ROW_BYTES, RECORD_BYTES);

    /** The objects that one record becomes while it is read or written, by an estimate. */
    public static final long RECORD_HEAP_BYTES = HEAP_BYTES / 3;

    private Limits() {}

    /** The refusal of a record that passes {@link #ROW_BYTES} or {@link #RECORD_BYTES}. */
    public static BadValueException tooLarge(int limit) {
        return new BadValueException(
                limit == MOST_ROW_BYTES
                        ? "the record's rows take more than 64 MiB, which is the limit"
                        : "the record takes more than " + (limit >> 20) + " MiB, which is " + tooMuchForHeap());
    }

    /** Completes a refusal. */
    public static String tooMuchForHeap() {
        return "too much for this worker's heap of " + (HEAP_BYTES >> 20) + " MiB; raise -Xmx, or send smaller records";
    }

    /** Gives the depth of what a container at {@code depth} holds. */
    public static int deeperValue(int depth) {
        if (depth >= VALUE_DEPTH) {
            throw new BadValueException("the value is nested more than " + VALUE_DEPTH + " levels deep");
        }
        return depth + 1;
    }

    /** Gives the depth of the types that a type at {@code depth} holds. */
    public static int deeperSchema(int depth) {
        if (depth >= SCHEMA_DEPTH) {
            throw new BadValueException("the schema is nested more than " + SCHEMA_DEPTH + " levels deep");
        }
        return depth + 1;
    }

    public static void checkDecimalDigits(long digits) {
        if (digits > DECIMAL_DIGITS) {
            throw new BadValueException("the decimal has more than " + DECIMAL_DIGITS + " digits");
        }
    }
}
