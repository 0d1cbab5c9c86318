package dev.landfall.store.local;

import static dev.landfall.store.ObjectKeys.STAGING_FOLDER;
import static dev.landfall.store.ObjectKeys.STATE_FOLDER;

import dev.landfall.base.Digests;
import dev.landfall.store.ObjectKeys;
import dev.landfall.store.ObjectStore;
import dev.landfall.store.StoreException;
import dev.landfall.store.Upload;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Objects as files. Each is written and synced in the {@link WorkFolder}, then given its name in one step: a hard link
 * where it must not overwrite, else a rename. A version is the content's hash.
 */
final class LocalStore implements ObjectStore {

    private static final int FOLDER_RACES = 100;

    /** {@link Files#createLink}, which not every file system has. */
    interface Linker {
        void link(Path link, Path existing) throws IOException;
    }

    private final Path root;
    private final WorkFolder work;
    private final Linker linker;

    LocalStore(Path root) {
        this(root, Files::createLink);
    }

    LocalStore(Path root, Linker linker) {
        this.root = root;
        this.work = new WorkFolder(root);
        this.linker = linker;
    }

    @Override
    public String location() {
        return root.toString();
    }

    @Override
    public void checkAccess() {
        Path nearest = work.path();
        while (!Files.exists(nearest, LinkOption.NOFOLLOW_LINKS) && nearest.getParent() != null) {
            nearest = nearest.getParent();
        }
        for (Path folder : nearest.startsWith(root) ? List.of(root, nearest) : List.of(nearest)) {
            String start = "Cannot write to " + root + ": ";
            if (!Files.isDirectory(folder)) {
                throw StoreException.permanent(start + folder + " is not a folder. Move it, or name another.", null);
            }
            if (!Files.isWritable(folder) || !Files.isExecutable(folder)) {
                throw StoreException.permanent(start + "in " + folder + ", " + LocalFaults.denied(), null);
            }
        }
    }

    @Override
    public @Nullable Versioned read(String key) {
        try (InputStream in = open(key)) {
            if (in == null) {
                return null;
            }
            byte[] content = in.readAllBytes();
            return new Versioned(content, Digests.sha256Hex(content));
        } catch (IOException e) {
            throw LocalFaults.translate("read", file(key), e);
        }
    }

    @Override
    public @Nullable InputStream open(String key) {
        Path file = file(key);
        try {
            return Files.isDirectory(file) ? null : Files.newInputStream(file);
        } catch (IOException e) {
            if (LocalFaults.isMissing(e)) {
                return null;
            }
            throw LocalFaults.translate("read", file, e);
        }
    }

    @Override
    public void list(String folder, Consumer<Entry> visitor) {
        Path start = folder(folder);
        BiPredicate<Path, BasicFileAttributes> visitAll = (file, attributes) -> {
            long modified = attributes.lastModifiedTime().toMillis();
            visitor.accept(new Entry(keyOf(file), attributes.size(), modified));
            return true;
        };
        attempt("list", start, () -> walk(start, visitAll));
    }

    /** As in S3, a folder counts only if an object lies below it. */
    @Override
    public List<String> folders(String folder) {
        Path start = folder(folder);
        return attempt("list", start, () -> {
            List<String> names = new ArrayList<>();
            for (Path child : DurableFolders.children(start)) {
                if (Files.isDirectory(child) && mayHoldObjects(child)) {
                    names.add(keyOf(child).substring(folder.length()));
                }
            }
            names.sort(null);
            return names;
        });
    }

    @Override
    public Upload upload(String key) {
        Path file = file(key);
        return attempt("write", file, () -> new LocalUpload(this, work, key, file));
    }

    @Override
    public boolean createIfAbsent(String key, byte[] content, Attributes attributes) {
        Path file = file(key);
        NamingStep create = temp -> {
            LinkResult link = link(temp, file);
            return link == LinkResult.UNSUPPORTED ? moveIfAbsent(temp, file) : link == LinkResult.MADE;
        };
        return attempt("write", file, () -> withTemp(new ByteArrayInputStream(content), file, create));
    }

    @Override
    public boolean compareAndSwap(String key, @Nullable String version, byte[] content) {
        if (version == null) {
            return createIfAbsent(key, content, Attributes.STATE);
        }
        Path file = file(key);
        NamingStep swap = temp -> work.locked(key, () -> {
            Versioned current = read(key);
            if (current == null || !current.version().equals(version)) {
                return false;
            }
            move(temp, file);
            return true;
        });
        return attempt("write", file, () -> withTemp(new ByteArrayInputStream(content), file, swap));
    }

    @Override
    public CopyResult copyIfAbsent(String from, String to, Attributes attributes) {
        Path source = file(from);
        Path target = file(to);
        return attempt("write", target, () -> {
            try {
                return copy(source, target) ? CopyResult.COPIED : CopyResult.TARGET_EXISTS;
            } catch (NoSuchFileException e) {
                if (Files.notExists(source)) {
                    return CopyResult.SOURCE_MISSING;
                }
                throw e;
            }
        });
    }

    @Override
    public void delete(String key) {
        Path file = file(key);
        try {
            if (!Files.isDirectory(file) && Files.deleteIfExists(file)) {
                DurableFolders.sync(DurableFolders.parent(file));
            }
        } catch (IOException e) {
            if (!LocalFaults.isMissing(e)) {
                throw LocalFaults.translate("delete", file, e);
            }
        }
        if (key.startsWith(STATE_FOLDER)) {
            Path keep = root.resolve(key.startsWith(STAGING_FOLDER) ? STAGING_FOLDER : STATE_FOLDER);
            Path folder = DurableFolders.parent(file);
            while (!folder.equals(keep) && DurableFolders.removeIfEmpty(folder)) {
                folder = DurableFolders.parent(folder);
            }
        }
    }

    /** Also deletes the temporary files and empty staging folders that a crash left, since no listing shows them. */
    @Override
    public void listUnfinishedUploads(String folder, Consumer<Entry> visitor) {
        List<WorkFolder.UnfinishedUpload> uploads = attempt("list the uploads of", folder(folder), () -> {
            work.deleteAbandoned();
            DurableFolders.removeEmptyBelow(root.resolve(STAGING_FOLDER));
            return work.unfinished();
        });
        uploads.stream()
                .filter(upload -> upload.key().startsWith(folder))
                .forEach(upload -> visitor.accept(new Entry(upload.key(), 0, upload.modifiedMillis())));
    }

    @Override
    public void abortUploads(String folder) {
        for (WorkFolder.UnfinishedUpload upload : attempt("list the uploads of", folder(folder), work::unfinished)) {
            if (upload.key().startsWith(folder)) {
                attempt("delete", upload.file(), () -> Files.deleteIfExists(upload.file()));
                work.discard(upload.file());
            }
        }
    }

    @Override
    public void close() {}

    /** Renames, overwriting. */
    void move(Path temp, Path target) throws IOException {
        intoFolder(temp, target, () -> Files.move(temp, target, StandardCopyOption.ATOMIC_MOVE));
    }

    private enum LinkResult {
        MADE,
        NAME_TAKEN,
        UNSUPPORTED
    }

    private interface NamingStep {
        boolean give(Path temp) throws IOException;
    }

    private boolean copy(Path source, Path target) throws IOException {
        if (Files.notExists(source)) {
            throw new NoSuchFileException(source.toString());
        }
        LinkResult link = link(source, target);
        if (link == LinkResult.UNSUPPORTED) {
            try (InputStream in = Files.newInputStream(source)) {
                return withTemp(in, target, temp -> moveIfAbsent(temp, target));
            }
        }
        DurableFolders.sync(DurableFolders.parent(target));
        return link == LinkResult.MADE;
    }

    /**
     * Writes the content to a temporary file, and lets {@code naming} give it the target's name. The folder is synced
     * even if the name was taken, because the writer that took it may have crashed before its own sync.
     */
    private boolean withTemp(InputStream content, Path target, NamingStep naming) throws IOException {
        Path temp = work.newTemp();
        try {
            try (FileChannel out = FileChannel.open(temp, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                content.transferTo(Channels.newOutputStream(out));
                out.force(true);
            }
            boolean named = naming.give(temp);
            DurableFolders.sync(DurableFolders.parent(target));
            return named;
        } finally {
            work.discard(temp);
        }
    }

    private LinkResult link(Path source, Path target) throws IOException {
        return intoFolder(source, target, () -> {
            try {
                linker.link(target, source);
                return LinkResult.MADE;
            } catch (FileAlreadyExistsException e) {
                if (Files.isDirectory(target)) {
                    throw e;
                }
                return LinkResult.NAME_TAKEN;
            } catch (UnsupportedOperationException e) {
                return LinkResult.UNSUPPORTED;
            } catch (IOException e) {
                if (LocalFaults.isLinkRefusal(e)) {
                    return LinkResult.UNSUPPORTED;
                }
                throw e;
            }
        });
    }

    private boolean moveIfAbsent(Path temp, Path target) throws IOException {
        return work.locked("/new names", () -> {
            try {
                Files.readAttributes(target, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                return false;
            } catch (NoSuchFileException free) {
                move(temp, target);
                return true;
            }
        });
    }

    /**
     * Runs a step that needs the target's folder. {@link #delete} or a user's loader may remove an empty folder at any
     * moment, so the folder is created again and the step is repeated.
     */
    private static <T> T intoFolder(Path source, Path target, WorkFolder.IoAction<T> step) throws IOException {
        for (int race = 0; ; race++) {
            try {
                DurableFolders.create(DurableFolders.parent(target));
                return step.run();
            } catch (NoSuchFileException e) {
                if (race == FOLDER_RACES || !Files.exists(source)) {
                    throw e;
                }
            }
        }
    }

    /** A folder that may not be read, such as {@code lost+found}, must not hide its neighbours. */
    private boolean mayHoldObjects(Path folder) throws IOException {
        return !Files.isReadable(folder) ? Files.exists(folder) : !walk(folder, (file, attributes) -> false);
    }

    /** Visits the objects below a folder until the visitor gives false. Gives whether it got to the end. */
    private boolean walk(Path start, BiPredicate<Path, BasicFileAttributes> visitor) throws IOException {
        var walker = new SimpleFileVisitor<Path>() {
            boolean going = true;

            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                return folder.equals(work.path()) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                going = !attributes.isRegularFile() || file.equals(start) || visitor.test(file, attributes);
                return going ? FileVisitResult.CONTINUE : FileVisitResult.TERMINATE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
                if (LocalFaults.isMissing(e)
                        || e instanceof FileSystemLoopException
                        || file.equals(work.path())
                        || file.equals(root.resolve("lost+found"))) {
                    return FileVisitResult.CONTINUE;
                }
                throw e;
            }
        };
        Files.walkFileTree(start, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, walker);
        return walker.going;
    }

    private Path file(String key) {
        return resolve(ObjectKeys.check(key));
    }

    private Path folder(String folder) {
        return resolve(ObjectKeys.checkFolder(folder));
    }

    private Path resolve(String key) {
        try {
            Path path = root.resolve(nameable(key)).normalize();
            if (!path.startsWith(root) || path.startsWith(work.path())) {
                throw StoreException.permanent("The key '" + key + "' is reserved. Use another name.", null);
            }
            return path;
        } catch (InvalidPathException e) {
            throw StoreException.permanent(
                    "'" + key + "' is no valid file name here (" + e.getReason() + "). Use another name.", e);
        }
    }

    private String keyOf(Path file) {
        String separator = root.getFileSystem().getSeparator();
        return nameable(root.relativize(file).toString().replace(separator, "/"));
    }

    private static String nameable(String key) {
        if (!LocalFaults.canName(key)) {
            throw StoreException.permanent(LocalFaults.cannotName(key), null);
        }
        return key;
    }

    private static <T> T attempt(String action, Path path, WorkFolder.IoAction<T> step) {
        try {
            return step.run();
        } catch (IOException e) {
            throw LocalFaults.translate(action, path, e);
        }
    }
}
