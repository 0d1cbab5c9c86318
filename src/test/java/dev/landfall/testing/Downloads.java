package dev.landfall.testing;

import java.io.File;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The jars of servers and plugins: {@code Downloads.folder("kafka")} resolves src/test/servers/kafka/pom.xml. */
public final class Downloads {
    private static Path pluginPath;

    private Downloads() {}

    /** Has Maven copy a download list to {@code target/servers/<name>}, unless it has done so for this very list. */
    public static synchronized Path folder(String name) {
        return Sandbox.unchecked(() -> {
            Path pom = Path.of("src/test/servers", name, "pom.xml").toAbsolutePath();
            Path servers = Files.createDirectories(Sandbox.TARGET.resolve("servers"));
            Path folder = servers.resolve(name);
            Path done = servers.resolve(name + ".done");
            if (!Files.exists(done) || !Files.exists(folder) || Files.mismatch(done, pom) >= 0) {
                Files.deleteIfExists(done);
                Sandbox.deleteTree(folder);
                List<String> command =
                        new ArrayList<>(List.of(maven(), "-B", "-f", pom.toString(), "-DoutputDirectory=" + folder));
                if (System.getProperty("maven.repo.local") != null) {
                    command.add("-Dmaven.repo.local=" + System.getProperty("maven.repo.local"));
                }
                ServerProcess.run(servers.resolve(name + ".log"), command);
                Files.copy(pom, done);
            }
            return folder;
        });
    }

    /** The archive that {@code mvn package} built last. */
    public static Path archive() {
        File[] found = Sandbox.TARGET.toFile().listFiles((folder, name) -> name.matches("landfall-connect-.*\\.zip"));
        if (found == null || found.length != 1) {
            throw new IllegalStateException("target/ must hold one archive. Run mvn -DskipTests clean package.");
        }
        return found[0].toPath();
    }

    /** A folder for {@code plugin.path} that holds the unzipped archive. */
    public static synchronized Path pluginPath() {
        if (pluginPath == null) {
            pluginPath = unzipped(archive());
        }
        return pluginPath;
    }

    /** A new folder, deleted at exit, that holds an archive's files. */
    public static Path unzipped(Path archive) {
        Path folder = Sandbox.newFolder("plugins");
        ServerProcess.atExit(() -> Sandbox.deleteTree(folder));
        return Sandbox.unchecked(() -> {
            try (ZipFile zip = new ZipFile(archive.toFile())) {
                for (ZipEntry entry : Collections.list(zip.entries())) {
                    Path file = folder.resolve(entry.getName());
                    if (!entry.isDirectory()) {
                        Files.createDirectories(file.getParent());
                        try (InputStream in = zip.getInputStream(entry)) {
                            Files.copy(in, file);
                        }
                    }
                }
            }
            return folder;
        });
    }

    public static String classPath(String name) {
        return folder(name) + File.separator + "*";
    }

    static Path file(Path folder, String ending) {
        return folder.toFile()
                .listFiles((parent, name) -> name.endsWith(ending))[0]
                .toPath();
    }

    private static String maven() {
        String home = System.getProperty("maven.home");
        return home == null ? "mvn" : Path.of(home, "bin", "mvn").toString();
    }
}
