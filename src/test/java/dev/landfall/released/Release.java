package dev.landfall.released;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The folder of what was recorded from one release. */
record Release(Path folder) {
    /** The lines of {@link PublicSurface}. */
    static final String SURFACE = "surface.txt";

    /** A target in which every table has a committed batch that is not yet published. */
    static final String LAKE = "lake";

    /** The published files' checksums once the release has restarted on that target. */
    static final String RECOVERED = "recovered.txt";

    /** What the release landed next. */
    static final String CONTINUED = "continued.txt";

    static final String CATALOG = "catalog";

    /** What {@code schema list} printed for that catalog. */
    static final String SCHEMAS = "schemas.txt";

    static final String UPDATE_SET = "update-set.json";

    static List<Release> all() throws IOException {
        try (Stream<Path> folders = Files.list(Path.of("src/test/resources/released"))) {
            return folders.filter(Files::isDirectory).sorted().map(Release::new).toList();
        }
    }

    List<String> lines(String file) throws IOException {
        return Files.readAllLines(folder.resolve(file));
    }

    /** Copies one of the recorded folders into {@code parent}, and gives the copy. */
    Path copy(String name, Path parent) throws IOException {
        return copyTree(folder.resolve(name), parent.resolve(name));
    }

    static Path copyTree(Path from, Path to) throws IOException {
        for (String file : files(from)) {
            Files.createDirectories(to.resolve(file).getParent());
            Files.copy(from.resolve(file), to.resolve(file));
        }
        return to;
    }

    /** The files below a folder, sorted, without a store's hidden locks. */
    static List<String> files(Path root) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile)
                    .map(file -> root.relativize(file).toString().replace('\\', '/'))
                    .filter(file -> !("/" + file).contains("/."))
                    .sorted()
                    .toList();
        }
    }

    /** Changes a copied JSON file, and gives its new content. */
    static JsonNode edit(Path file, Consumer<ObjectNode> change) throws IOException {
        ObjectNode json = (ObjectNode) Lake.JSON.readTree(file.toFile());
        change.accept(json);
        Lake.JSON.writeValue(file.toFile(), json);
        return json;
    }

    @Override
    public String toString() {
        return folder.getFileName().toString();
    }
}
