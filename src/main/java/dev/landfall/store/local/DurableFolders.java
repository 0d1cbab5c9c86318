package dev.landfall.store.local;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Durable changes to folders that others may be creating and removing at the same time. */
final class DurableFolders {
    private DurableFolders() {}

    static Path parent(Path path) {
        return Objects.requireNonNull(path.getParent());
    }

    /** Throws {@link NoSuchFileException} if someone removed a folder on the way: try again. */
    static void create(Path folder) throws IOException {
        if (Files.isDirectory(folder)) {
            return;
        }
        create(parent(folder));
        try {
            Files.createDirectory(folder);
        } catch (FileAlreadyExistsException e) {
            if (!Files.readAttributes(folder, BasicFileAttributes.class).isDirectory()) {
                throw e;
            }
        }
        sync(parent(folder));
    }

    /** Makes a folder's entries survive a power cut, where the system can. */
    static void sync(Path folder) throws IOException {
        if (File.separatorChar == '\\') {
            return;
        }
        try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
            channel.force(true);
        } catch (IOException e) {
            boolean unsupported = "Invalid argument".equals(e.getMessage());
            if (!unsupported && !LocalFaults.isMissing(e)) {
                throw e;
            }
        }
    }

    /** A missing folder has no children. */
    static List<Path> children(Path folder) throws IOException {
        List<Path> children = new ArrayList<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
            stream.forEach(children::add);
        } catch (DirectoryIteratorException e) {
            throw Objects.requireNonNull(e.getCause());
        } catch (IOException e) {
            if (!LocalFaults.isMissing(e)) {
                throw e;
            }
        }
        return children;
    }

    /** The system refuses to remove a folder that holds anything, so this is safe beside writers. */
    static boolean removeIfEmpty(Path folder) {
        return Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                && folder.toFile().delete();
    }

    static void removeEmptyBelow(Path folder) throws IOException {
        for (Path child : children(folder)) {
            if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
                removeEmptyBelow(child);
                removeIfEmpty(child);
            }
        }
    }
}
