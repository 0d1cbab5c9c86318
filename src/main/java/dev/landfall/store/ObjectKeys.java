package dev.landfall.store;

/** What every store demands of a key, so that none can reach outside the root. */
public final class ObjectKeys {
    /** The folder of Landfall's own state, below a target's root. */
    public static final String STATE_FOLDER = "_landfall/";

    /** Where files wait until they are published. */
    public static final String STAGING_FOLDER = STATE_FOLDER + "staging/";

    private ObjectKeys() {}

    public static String check(String key) {
        if (!isWellFormed(key)) {
            throw StoreException.permanent(
                    "'" + key + "' is no valid key: a part is empty, '.' or '..', or holds a NUL. Use another name.",
                    null);
        }
        return key;
    }

    public static String checkFolder(String folder) {
        if (!folder.isEmpty() && !(folder.endsWith("/") && isWellFormed(folder.substring(0, folder.length() - 1)))) {
            throw StoreException.permanent(
                    "'" + folder + "' is no valid folder: give a key with a final slash, or nothing.", null);
        }
        return folder;
    }

    public static boolean isWellFormed(String key) {
        for (String part : key.split("/", -1)) {
            if (part.isEmpty() || part.equals(".") || part.equals("..")) {
                return false;
            }
        }
        return key.indexOf('\0') < 0;
    }
}
