package dev.landfall.base;

/**
 * A value, or the bytes that should hold one, cannot be used. Each enclosing record, array or map adds its step to the
 * path as the exception passes, so a good value pays nothing for paths. The reason may quote the one value at fault,
 * and no other content.
 */
public final class BadValueException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int MAX_PATH_CHARS = 400;
    private static final int MAX_QUOTED_CHARS = 80;

    private final String reason;
    private String path = "";
    private int levels;

    public BadValueException(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    /** Shortens a value for a reason. */
    public static String quote(Object value) {
        String text = value.toString();
        return '"' + (text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text) + '"';
    }

    public BadValueException inField(String name) {
        return under("." + (name.length() > MAX_PATH_CHARS ? name.substring(0, MAX_PATH_CHARS) + "..." : name));
    }

    public BadValueException inItem(long index) {
        return under("[" + index + "]");
    }

    /** The number of steps in the path so far. A union reports the branch that got deepest before it failed. */
    public int levels() {
        return levels;
    }

    private BadValueException under(String step) {
        levels++;
        path = step + (path.length() > MAX_PATH_CHARS ? path.substring(0, MAX_PATH_CHARS) + "..." : path);
        return this;
    }

    /** The path and the reason: {@code $.items[2].price: expected ...}. */
    @Override
    public String getMessage() {
        return path.isEmpty() ? reason : "$" + path + ": " + reason;
    }
}
