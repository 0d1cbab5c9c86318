package dev.landfall.base;

/** Counts in messages. */
public final class Plurals {
    private Plurals() {}

    /** Gives "1 file" or "2 files". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
