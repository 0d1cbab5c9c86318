package dev.landfall;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.testing.Downloads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchiveIT {
    private final String name = Downloads.archive().getFileName().toString().replace(".zip", "");
    private final String version = name.replace("landfall-connect-", "");
    private final Path root = Downloads.pluginPath().resolve(name);

    @Test
    void shipsExactlyTheListedJars() throws IOException {
        List<String> expected = new ArrayList<>(Files.readAllLines(Path.of("src/build/shipped-jars.txt")));
        expected.add("landfall-" + version + ".jar");

        assertThat(root.resolve("lib").toFile().list())
                .containsExactlyInAnyOrderElementsOf(expected)
                .noneMatch(jar -> jar.matches("(kafka|connect|slf4j|hadoop|netty)-.*"));
        assertThat(Files.size(Downloads.archive())).isLessThanOrEqualTo(45_000_000);
    }

    @Test
    void isLaidOutForConfluentHub() throws IOException {
        JsonNode manifest =
                new ObjectMapper().readTree(root.resolve("manifest.json").toFile());

        assertThat(Downloads.pluginPath().toFile().list()).containsExactly(name);
        assertThat(manifest.at("/owner/username").asText() + "-"
                        + manifest.path("name").asText() + "-"
                        + manifest.path("version").asText())
                .isEqualTo(name);
        assertThat(root.resolve("doc/LICENSE")).isNotEmptyFile();
    }
}
