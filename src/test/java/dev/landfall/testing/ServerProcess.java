package dev.landfall.testing;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** A child process that logs to a file and dies with this JVM, even if this JVM is killed. */
public final class ServerProcess implements AutoCloseable {
    /** Flags that trade top speed for a quick, cheap start. */
    public static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private static final Deque<Runnable> AT_EXIT = new ConcurrentLinkedDeque<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> AT_EXIT.forEach(Runnable::run)));
    }

    private final Path log;
    private final Process process;

    public ServerProcess(Path log, List<String> command) {
        this.log = log;
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(log.getParent().toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        process = Sandbox.unchecked(builder::start);
        // The watchdog's read ends only when this JVM's end of the pipe closes.
        Process watchdog =
                Sandbox.unchecked(() -> new ProcessBuilder("sh", "-c", "read _; kill -9 " + process.pid()).start());
        process.onExit().thenRun(() -> watchdog.toHandle().destroyForcibly());
        atExit(() -> {
            watchdog.toHandle().destroyForcibly();
            close();
        });
    }

    /** Runs a command to its end, and fails with its output unless it succeeds. */
    public static void run(Path log, List<String> command) {
        ServerProcess child = new ServerProcess(log, command);
        if (Sandbox.unchecked(child.process::waitFor) != 0) {
            throw new IllegalStateException(child.describe(command.get(0) + " failed"));
        }
    }

    /** A command line for this JVM's own {@code java}. */
    public static List<String> java(List<String> flags, String... arguments) {
        return java(Path.of(System.getProperty("java.home")), flags, arguments);
    }

    static List<String> java(Path javaHome, List<String> flags, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                javaHome.resolve("bin/java").toString(),
                "-Dorg.slf4j.simpleLogger.showDateTime=true",
                "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS"));
        command.addAll(flags);
        command.addAll(List.of(arguments));
        return command;
    }

    /** The last one added runs first. */
    static void atExit(Runnable chore) {
        AT_EXIT.push(chore);
    }

    /** Waits for a condition, in which an exception means "not yet". Fails at once, with the log, if the process ends. */
    public void await(String what, Callable<Boolean> condition) {
        try {
            Awaitility.await()
                    .atMost(Duration.ofMinutes(2))
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(100))
                    .dontCatchUncaughtExceptions()
                    .ignoreExceptions()
                    .until(() -> !process.isAlive() || condition.call());
        } catch (ConditionTimeoutException e) {
            throw new IllegalStateException(describe("Timed out waiting for " + what), e);
        }
        if (!process.isAlive()) {
            throw new IllegalStateException(describe("The process ended before " + what));
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public String log() {
        try {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    void signal(String name) {
        run(log, List.of("sh", "-c", "kill -" + name + " " + pid()));
    }

    /** SIGTERM, and SIGKILL if that takes a minute. */
    void stop() {
        process.destroy();
        Sandbox.unchecked(() -> process.waitFor(1, TimeUnit.MINUTES));
        close();
    }

    /** SIGKILL. */
    @Override
    public void close() {
        Sandbox.unchecked(process.destroyForcibly()::waitFor);
    }

    private String describe(String problem) {
        String text = log();
        return problem + ". The end of " + log + ":\n" + text.substring(Math.max(0, text.length() - 4000));
    }
}
