package dev.landfall.store.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.store.ObjectStore;
import dev.landfall.store.StoreContract;
import dev.landfall.store.StoreException;
import dev.landfall.store.Stores;
import dev.landfall.testing.ServerProcess;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class LocalStoreTest extends StoreContract {
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @TempDir
    Path temp;

    private Path root;

    @Override
    protected ObjectStore emptyStore() {
        root = temp.resolve("my lake");
        return Stores.open(root.toUri().toString(), Map.of());
    }

    /** A writer for another process or class loader. */
    public static final class Other {
        public static void main(String[] arguments) {
            ObjectStore store = new LocalStore(Path.of(arguments[0]));
            if (arguments[1].equals("count")) {
                increment(store, 40);
            } else {
                store.createIfAbsent("caf\u00e9/a", bytes("x"), CSV);
            }
        }
    }

    @Test
    void readingCreatesNothing() {
        anEmptyStoreHasNothing();
        assertThat(unfinished(store, "")).isEmpty();
        assertThat(root).doesNotExist();
    }

    @Test
    void processesAndClassLoadersLoseNoUpdate() throws IOException {
        store.createIfAbsent("n", bytes("0"), CSV);
        List<URL> urls = new ArrayList<>();
        for (String entry : CLASS_PATH.split(File.pathSeparator)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        race(4, i -> {
            if (i < 2) {
                ServerProcess.run(temp.resolve("log" + i), other("count"));
                return null;
            }
            try (var loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
                return loader.loadClass(Other.class.getName())
                        .getMethod("main", String[].class)
                        .invoke(null, (Object) new String[] {root.toString(), "count"});
            } catch (IOException | ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        });
        assertThat(text(store, "n")).isEqualTo("160");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void anAsciiLocaleIsNamedAsTheCause() {
        List<String> command = new ArrayList<>(List.of("env", "LC_ALL=C"));
        command.addAll(other("name"));
        assertThatThrownBy(() -> ServerProcess.run(temp.resolve("log"), command))
                .hasMessageContaining("Start it with LC_ALL=C.UTF-8");
    }

    @Test
    void emptyStagingFoldersGoWithoutHarmingWriters() {
        race(4, i -> {
            for (int round = 0; round < 30; round++) {
                String key = "_landfall/staging/t/0/" + i + "/data";
                assertThat(store.createIfAbsent(key, bytes("x"), CSV)).isTrue();
                store.delete(key);
            }
            return null;
        });
        assertThat(root.resolve("_landfall/staging")).isEmptyDirectory();
    }

    @Test
    void aCrashesTempFileIsHiddenThenCleared() throws IOException {
        store.createIfAbsent("t/a", bytes("x"), CSV);
        Path left = Files.writeString(root.resolve("_landfall/.work/tmp/left"), "x");
        unfinished(store, "");
        assertThat(left).exists();
        assertThat(keys(store, "")).containsExactly("t/a");
        Files.setLastModifiedTime(left, FileTime.fromMillis(0));
        unfinished(store, "");
        assertThat(left).doesNotExist();
        assertThat(root.resolve("_landfall/.work/.gitignore")).hasContent("*");
    }

    @Test
    void faultsThatNeedAnOperatorArePermanent() throws IOException {
        Map.<IOException, String>of(
                        new FileSystemException("a", "b", "No space left on device"), "the disk is full",
                        new AccessDeniedException("a"), "access is denied")
                .forEach((fault, cause) -> {
                    ObjectStore failing = new LocalStore(root, (link, existing) -> {
                        throw fault;
                    });
                    assertThatThrownBy(() -> failing.createIfAbsent("a", bytes("x"), CSV))
                            .hasMessageContaining(cause)
                            .matches(e -> !((StoreException) e).isRetryable());
                });
        Path file = Files.createFile(temp.resolve("file"));
        assertThatThrownBy(() -> new LocalStore(file.resolve("lake")).checkAccess())
                .hasMessageContaining(file + " is not a folder");
    }

    private List<String> other(String job) {
        return ServerProcess.java(
                ServerProcess.QUICK_START, "-cp", CLASS_PATH, Other.class.getName(), root.toString(), job);
    }

    @Test
    void aNoteThatACrashLeftEmptyGoesOnceNoWriterCanBeAtIt(@TempDir Path root) throws IOException {
        Path temps = Files.createDirectories(root.resolve("_landfall/.work/tmp"));
        Path fresh = Files.createFile(temps.resolve("fresh.key"));
        Path torn = Files.createFile(temps.resolve("torn.key"));
        Files.setLastModifiedTime(fresh, FileTime.from(Instant.now().plusSeconds(3600)));
        Files.setLastModifiedTime(torn, FileTime.from(Instant.now().minusSeconds(60)));

        try (ObjectStore local = Stores.open(root.toString(), Map.of())) {
            local.listUnfinishedUploads("", upload -> {});
        }

        assertThat(fresh).exists();
        assertThat(torn).doesNotExist();
    }
}
