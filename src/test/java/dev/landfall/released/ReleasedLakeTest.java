package dev.landfall.released;

import static dev.landfall.released.Release.edit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Today's sink takes over a target that a release left between committing and publishing. */
@ParameterizedClass
@MethodSource("dev.landfall.released.Release#all")
class ReleasedLakeTest {
    private static final String UNKNOWN_KEY = "fromALaterRelease";

    @Parameter
    Release release;

    private Lake lake;

    @BeforeEach
    void copy(@TempDir Path folder) throws IOException {
        lake = new Lake(release.copy(Release.LAKE, folder));
    }

    /** Equal bytes matter: during an upgrade, workers of both releases may publish the same batch. */
    @Test
    void pendingBatchesArePublishedOnceAndLandingGoesOn() throws Exception {
        assertThat(lake.published().size())
                .isLessThan(release.lines(Release.RECOVERED).size());

        assertThat(lake.recover()).containsExactlyElementsOf(release.lines(Release.RECOVERED));
        assertThat(lake.state("staging")).isEmpty();
        restoreConnectorStates();
        assertThat(lake.landMore()).containsExactlyElementsOf(release.lines(Release.CONTINUED));
        assertThat(Cli.run("verify", lake.root()).result().lines())
                .hasSizeGreaterThanOrEqualTo(lake.feeds().size())
                .allMatch(line -> line.endsWith(": ok"));
    }

    @Test
    void theSweepPublishesThemToo() throws Exception {
        makeStagingOld();

        assertThat(lake.recover()).containsExactlyElementsOf(release.lines(Release.RECOVERED));
        assertThat(lake.state("ledgers"))
                .anySatisfy(ledger -> assertThat(Lake.JSON
                                .readTree(ledger.toFile())
                                .path("epoch")
                                .asLong())
                        .isPositive());
    }

    @Test
    void aRewriteKeepsUnknownKeysAndTheFormatVersion() throws Exception {
        List<Path> files = new ArrayList<>(lake.state("ledgers"));
        files.addAll(lake.state("connectors"));
        Map<Path, JsonNode> before = new HashMap<>();
        for (Path file : files) {
            before.put(file, edit(file, ReleasedLakeTest::addUnknownKeys));
        }
        makeStagingOld();
        lake.recover();
        lake.landMore();
        lake.feeds().forEach(feed -> RunningSink.alterOffsets(feed, lake.root()));

        assertThat(files).isNotEmpty().allSatisfy(file -> {
            JsonNode old = before.get(file);
            JsonNode now = Lake.JSON.readTree(file.toFile());
            assertThat(now.required("revision").asLong())
                    .isGreaterThan(old.required("revision").asLong());
            assertThat(now.findValues(UNKNOWN_KEY)).isEqualTo(old.findValues(UNKNOWN_KEY));
            assertThat(now.get("formatVersion")).isEqualTo(old.required("formatVersion"));
        });
    }

    /** Adds one at the top, to each mark, and to each series of names. */
    private static void addUnknownKeys(ObjectNode state) {
        List<JsonNode> objects = new ArrayList<>(List.of(state));
        objects.addAll(state.path("marks").findParents("offset"));
        state.path("names").forEach(objects::add);
        objects.forEach(object -> ((ObjectNode) object).putObject(UNKNOWN_KEY).put("n", 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ledgers", "connectors", "staging"})
    void aNewerStateFileIsRefusedAndLeftAlone(String folder) throws Exception {
        Map<Path, String> newer = new HashMap<>();
        for (Path file : lake.state(folder)) {
            if (!file.getFileName().toString().startsWith("part")) {
                edit(file, json -> json.put("formatVersion", 1000));
                newer.put(file, Files.readString(file));
            }
        }
        List<String> published = lake.published();

        assertThatThrownBy(lake::recover)
                .hasMessageContainingAll(Lake.STATE + folder, "has format version 1000", "upgrade the plugin");
        assertThat(lake.published()).isEqualTo(published);
        assertThat(newer).allSatisfy((file, content) -> assertThat(file).hasContent(content));
    }

    @Test
    void verifyRefusesANewerDfm() throws IOException {
        edit(
                lake.root().resolve("orders/LOAD00000001.dfm"),
                dfm -> dfm.withObjectProperty("landfallInfo").put("formatVersion", 1000));
        Cli run = Cli.run("verify", lake.root());

        assertThat(run.out()).contains("LOAD00000001.dfm", "a newer Landfall wrote it");
        assertThat(run.exitCode()).isOne();
    }

    /** The replay has stored the flat topics' hints anew, and it is the release's that must be understood. */
    private void restoreConnectorStates() throws IOException {
        for (Path file : lake.state("connectors")) {
            Path recorded =
                    release.folder().resolve(Release.LAKE).resolve(lake.root().relativize(file));
            Files.copy(recorded, file, StandardCopyOption.REPLACE_EXISTING);
        }
    }

    /** A task sweeps old staging as it starts, and so does not wait for a batch's owner. */
    private void makeStagingOld() throws IOException {
        for (Path file : lake.state("staging")) {
            Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        }
    }
}
