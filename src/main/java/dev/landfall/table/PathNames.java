package dev.landfall.table;

import dev.landfall.base.Digests;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.function.IntPredicate;

/** Turns text from data into one part of a path. Different texts give different parts. */
public final class PathNames {
    /** Leaves room for a suffix within the 255 bytes that file systems allow. */
    private static final int MAX_BYTES = 200;

    private static final int HASH_CHARS = 32;
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final String PLAIN_PUNCTUATION = "._-$@+, ()";
    private static final String HIVE_ESCAPED = "\"#%'*/:=?\\{[]^";

    private PathNames() {}

    /** A part that is safe on any store and under any locale, and is never hidden. */
    public static String of(String name) {
        return shorten(unhide(escape(name)));
    }

    /** A folder of the form {@code key=value}, escaped as Hive does. */
    static String hive(String key, String value) {
        return shorten(wholeHive(key, value));
    }

    /** Whether {@link #hive} holds the whole value. */
    static boolean fitsHive(String key, String value) {
        return wholeHive(key, value).getBytes(StandardCharsets.UTF_8).length <= MAX_BYTES;
    }

    private static String wholeHive(String key, String value) {
        IntPredicate kept = c -> c >= ' ' && c != 0x7f && HIVE_ESCAPED.indexOf(c) < 0;
        return percentEncode(key, kept) + "=" + percentEncode(value, kept);
    }

    static String escape(String name) {
        return percentEncode(
                name, c -> c < 0x7f && (Character.isLetterOrDigit(c) || PLAIN_PUNCTUATION.indexOf(c) >= 0));
    }

    static String unhide(String part) {
        if (part.isEmpty()) {
            return "%";
        }
        boolean reserved = part.charAt(0) == '.' || part.regionMatches(true, 0, "_landfall", 0, "_landfall".length());
        return reserved ? "%" + HEX.toHexDigits((byte) part.charAt(0)) + part.substring(1) : part;
    }

    static String shorten(String part) {
        byte[] utf8 = part.getBytes(StandardCharsets.UTF_8);
        if (utf8.length <= MAX_BYTES) {
            return part;
        }
        int end = MAX_BYTES - HASH_CHARS - 1;
        while ((utf8[end] & 0xc0) == 0x80 || utf8[end - 1] == '%' || utf8[end - 2] == '%') {
            end--;
        }
        return new String(utf8, 0, end, StandardCharsets.UTF_8) + "~"
                + HEX.formatHex(Digests.sha256().digest(utf8), 0, HASH_CHARS / 2);
    }

    private static String percentEncode(String text, IntPredicate kept) {
        if (text.chars().allMatch(kept)) {
            return text;
        }
        StringBuilder result = new StringBuilder();
        text.codePoints().forEach(c -> {
            if (kept.test(c)) {
                result.appendCodePoint(c);
            } else {
                for (byte b : Character.toString(c).getBytes(StandardCharsets.UTF_8)) {
                    result.append('%').append(HEX.toHexDigits(b));
                }
            }
        });
        return result.toString();
    }
}
