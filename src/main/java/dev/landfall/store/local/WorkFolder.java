package dev.landfall.store.local;

import dev.landfall.base.Digests;
import dev.landfall.store.ObjectKeys;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Where a local store keeps its locks and half-written files, out of sight of listings, loaders and git.
 *
 * <p>An upload's file has a note beside it that holds its key, so that it can be listed and aborted after a crash. Any
 * other file left by a crash is deleted once it is old.
 */
final class WorkFolder {
    static final String KEY = ObjectKeys.STATE_FOLDER + ".work";

    private static final String NOTE = ".key";
    private static final Duration LOCK_WAIT = Duration.ofSeconds(20);
    private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

    /** A note is written in one call, so one that is still not whole by then was left by a crash. */
    private static final Duration TORN_NOTE_AFTER = Duration.ofSeconds(10);

    interface IoAction<T> {
        T run() throws IOException;
    }

    record UnfinishedUpload(String key, Path file, long modifiedMillis) {}

    private final Path folder;
    private final Path temps;
    private final Path locks;
    private final AtomicBoolean tidied = new AtomicBoolean();

    WorkFolder(Path root) {
        folder = root.resolve(KEY);
        temps = folder.resolve("tmp");
        locks = folder.resolve("locks");
    }

    Path path() {
        return folder;
    }

    /** A path for a new temporary file. The first call also deletes abandoned ones. */
    Path newTemp() throws IOException {
        prepare(temps);
        if (!tidied.getAndSet(true)) {
            deleteAbandoned();
        }
        return temps.resolve(UUID.randomUUID().toString());
    }

    Path newUpload(String key) throws IOException {
        Path file = newTemp();
        try {
            Files.writeString(noteOf(file), key + "\n");
        } catch (IOException e) {
            discard(file);
            throw e;
        }
        return file;
    }

    /** Never throws: what stays behind is found by {@link #unfinished} or {@link #deleteAbandoned}. */
    void discard(Path temp) {
        temp.toFile().delete();
        noteOf(temp).toFile().delete();
    }

    List<UnfinishedUpload> unfinished() throws IOException {
        List<UnfinishedUpload> uploads = new ArrayList<>();
        for (Path note : DurableFolders.children(temps)) {
            String name = note.getFileName().toString();
            if (name.endsWith(NOTE)) {
                Path file = temps.resolve(name.substring(0, name.length() - NOTE.length()));
                try {
                    String line = new String(Files.readAllBytes(note), StandardCharsets.UTF_8);
                    long started = Files.getLastModifiedTime(note).toMillis();
                    if (line.endsWith("\n")) {
                        uploads.add(new UnfinishedUpload(line.substring(0, line.length() - 1), file, started));
                    }
                } catch (NoSuchFileException finishedMeanwhile) {
                    continue;
                }
            }
        }
        return uploads;
    }

    /**
     * Deletes old temporary files that belong to no upload. If the writer of one was only stalled, it finds its file
     * gone and gets a retryable failure.
     */
    void deleteAbandoned() throws IOException {
        long now = System.currentTimeMillis();
        List<Path> noted = new ArrayList<>();
        unfinished().forEach(upload -> noted.addAll(List.of(upload.file(), noteOf(upload.file()))));
        for (Path file : DurableFolders.children(temps)) {
            Duration age = file.toString().endsWith(NOTE) ? TORN_NOTE_AFTER : ABANDONED_AFTER;
            if (!noted.contains(file) && file.toFile().lastModified() < now - age.toMillis()) {
                file.toFile().delete();
            }
        }
    }

    /**
     * Runs {@code action} while no other thread or process holds the lock called {@code name}.
     *
     * <p>A POSIX lock belongs to the process, and closing any descriptor of the file drops it. So only one thread in the
     * JVM may have the file open. An interned string is the one monitor that all class loaders share; it is made from
     * the folder's identity because a folder can have several paths.
     */
    <T> T locked(String name, IoAction<T> action) throws IOException {
        long deadline = System.nanoTime() + LOCK_WAIT.toNanos();
        prepare(locks);
        Path file = locks.resolve(Digests.sha256Hex(name.getBytes(StandardCharsets.UTF_8)));
        Object identity = Objects.requireNonNullElse(
                Files.readAttributes(locks, BasicFileAttributes.class).fileKey(), locks.toRealPath());
        synchronized (("dev.landfall.lock " + identity + " " + file.getFileName()).intern()) {
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                while (channel.tryLock() == null) {
                    if (System.nanoTime() - deadline > 0
                            || Thread.currentThread().isInterrupted()) {
                        throw new IOException("another process holds the lock; it may be frozen");
                    }
                    LockSupport.parkNanos(1_000_000);
                }
                return action.run();
            }
        }
    }

    private void prepare(Path child) throws IOException {
        if (!Files.isDirectory(child)) {
            DurableFolders.create(folder);
            Files.writeString(folder.resolve(".gitignore"), "*\n");
            DurableFolders.create(child);
        }
    }

    private static Path noteOf(Path file) {
        return file.resolveSibling(file.getFileName() + NOTE);
    }
}
