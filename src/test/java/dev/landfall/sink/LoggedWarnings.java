package dev.landfall.sink;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Collects what the sink logs at WARN. The tests' logger writes to the standard error stream. */
public final class LoggedWarnings {
    private LoggedWarnings() {}

    public static List<String> during(Runnable work) {
        PrintStream original = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
        try {
            work.run();
        } finally {
            System.setErr(original);
        }
        return log.toString(StandardCharsets.UTF_8)
                .lines()
                .filter(line -> line.contains(" WARN dev.landfall."))
                .toList();
    }
}
