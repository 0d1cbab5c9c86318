package dev.landfall.converter;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Replays what Confluent's converter was recorded to do. The checker is the program that recorded it. */
class VectorsTest {
    private static final Path FOLDER = Path.of("src/test/resources/converter");

    @Test
    void everyVectorMatches() throws Exception {
        Path vectors = FOLDER.resolve("vectors.jsonl");
        long checked = Files.readAllLines(vectors).stream()
                .filter(line -> !line.contains("\"landfall\":\"skip\""))
                .count();

        String output = Jvm.output(Jvm.start(
                FOLDER.resolve("Vectors.java").toString(),
                "check",
                LandfallAvroConverter.class.getName(),
                vectors.toString()));

        assertThat(output).contains(checked + " of " + checked + " vectors match");
    }
}
