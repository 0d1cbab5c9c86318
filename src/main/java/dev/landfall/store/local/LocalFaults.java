package dev.landfall.store.local;

import dev.landfall.store.StoreException;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the file system's faults that need an operator from those that may pass, as on a network mount. */
final class LocalFaults {
    private static final String DISK_FULL = "the disk is full. Free some space, then restart the task.";
    private static final String IN_THE_WAY = "a file and a folder need the same name. Move the one that is in the way.";

    /** The advice for each permanent fault, by the system's text for it. Java does not give the error number. */
    private static final Map<String, String> PERMANENT = Map.of(
            "No space left", DISK_FULL,
            "not enough space", DISK_FULL,
            "quota exceeded", "the disk quota is used up. Free some space or raise the quota.",
            "Read-only file system", "the file system is read-only. Mount it for writing.",
            "File too large", "the file is larger than the system allows. Lower file.max.bytes.",
            "File name too long", "a name is too long for the file system. Use a shorter one.",
            "No locks available", "the file system has no locks. Mount it with locking on.",
            "Not a directory", IN_THE_WAY,
            "Is a directory", IN_THE_WAY);

    private static final boolean UNICODE_NAMES = File.separatorChar == '\\'
            || System.getProperty("sun.jnu.encoding", "UTF-8").equalsIgnoreCase("UTF-8");

    private LocalFaults() {}

    static StoreException translate(String action, Path path, IOException e) {
        String start = "Cannot " + action + " " + path + ": ";
        String advice = advice(e);
        return advice == null
                ? StoreException.retryable(start + e, e)
                : StoreException.permanent(start + advice + " (" + e.getMessage() + ")", e);
    }

    /**
     * Whether the file system has no hard links. A temporary fault must not count as that: this writer would fall back
     * to a lock and a rename, while other writers still link without taking the lock.
     */
    static boolean isLinkRefusal(IOException e) {
        return Stream.of("not permitted", "not supported", "not implemented", "cross-device", "Incorrect function")
                .anyMatch(reason(e)::contains);
    }

    /** Whether the fault proves that no file has the name. */
    static boolean isMissing(IOException e) {
        return e instanceof NoSuchFileException
                || e instanceof NotDirectoryException
                || reason(e).contains("Not a directory");
    }

    static String denied() {
        return "access is denied. Let the user '" + System.getProperty("user.name") + "' read and write the folder.";
    }

    /** In a locale that is not UTF-8, the JVM refuses or garbles file names beyond ASCII. */
    static boolean canName(String name) {
        return UNICODE_NAMES || name.chars().allMatch(c -> c < 0x80);
    }

    static String cannotName(String name) {
        return "The name '" + name
                + "' is not ASCII, and this JVM's locale is not UTF-8. Start it with LC_ALL=C.UTF-8.";
    }

    private static @Nullable String advice(IOException e) {
        String reason = reason(e);
        if (e instanceof AccessDeniedException || reason.contains("Operation not permitted")) {
            return denied();
        }
        if (e instanceof FileAlreadyExistsException || e instanceof NotDirectoryException) {
            return IN_THE_WAY;
        }
        if (e instanceof AtomicMoveNotSupportedException) {
            return "it is on another file system than _landfall. Keep the whole target on one.";
        }
        for (Map.Entry<String, String> known : PERMANENT.entrySet()) {
            if (reason.contains(known.getKey())) {
                return known.getValue();
            }
        }
        return null;
    }

    private static String reason(IOException e) {
        return String.valueOf(e instanceof FileSystemException f ? f.getReason() : e.getMessage());
    }
}
