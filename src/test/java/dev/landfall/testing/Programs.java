package dev.landfall.testing;

import org.junit.jupiter.api.Assumptions;

/** Programs that Maven cannot bring. {@code .ci/run} installs them and names each in an environment variable. */
public final class Programs {
    private Programs() {}

    /** The program's path. Skips the calling test if the variable is not set. */
    public static String named(String variable, String what) {
        String path = System.getenv(variable);
        if (path == null || path.isEmpty()) {
            Assumptions.abort(what + " is skipped: use .ci/run, or set " + variable);
        }
        return path;
    }
}
