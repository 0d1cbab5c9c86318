package dev.landfall.released;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Configurations, scripts, dashboards and programs written for a release keep working. */
class ReleasedSurfaceTest {
    private static final String TAKES = " takes ";

    @ParameterizedTest
    @MethodSource("dev.landfall.released.Release#all")
    void nothingIsGoneAndNothingMoreIsDemanded(Release release, @TempDir Path folder) throws Exception {
        List<String> released = release.lines(Release.SURFACE);
        Set<String> values = released.stream()
                .filter(line -> line.contains(TAKES))
                .map(line -> line.split(TAKES)[1])
                .collect(Collectors.toSet());
        Set<String> owners = released.stream().map(ReleasedSurfaceTest::owner).collect(Collectors.toSet());
        Set<String> now = PublicSurface.lines(folder, values);

        assertThat(released).isNotEmpty();
        assertThat(released.stream().filter(line -> !line.contains(PublicSurface.DEMANDS) && !now.contains(line)))
                .as("what %s offered and is gone or changed", release)
                .isEmpty();
        assertThat(now.stream()
                        .filter(line -> line.contains(PublicSurface.DEMANDS) && owners.contains(owner(line)))
                        .filter(line -> !released.contains(line)))
                .as("what %s did not demand", release)
                .isEmpty();
    }

    private static String owner(String line) {
        return line.split(": ")[0];
    }
}
