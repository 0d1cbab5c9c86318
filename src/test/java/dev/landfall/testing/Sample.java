package dev.landfall.testing;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.util.Map;

/** A connector in {@code config/}. Its settings name made-up servers and folders: replace them before you post it. */
public record Sample(String name, Map<String, String> config) {
    public static Sample read(String file) {
        return Sandbox.unchecked(
                () -> new ObjectMapper().readValue(Path.of("config", file).toFile(), Sample.class));
    }
}
