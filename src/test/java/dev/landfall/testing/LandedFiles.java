package dev.landfall.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A target as a loader sees it, read with none of the product's code. Give a connector {@link #settings}, {@link
 * #awaitRecords}, then {@link #check} each .dfm against its file and read a {@link #column}.
 */
public final class LandedFiles {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Unlike S3, S3Proxy lists an object that it is still writing, with a UUID after its key. */
    private static final Pattern HALF_WRITTEN =
            Pattern.compile(".*-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** A .dfm, and the local path of the data file that it names. */
    public record DataFile(Path path, JsonNode dfm) {
        public String folder() {
            return path.getParent().getFileName().toString();
        }

        public long recordCount() {
            return dfm.at("/fileInfo/recordCount").asLong();
        }

        public List<String> columns() {
            return dfm.at("/dataInfo/columns").findValuesAsText("name");
        }

        /** A DuckDB table function. It takes names from the file itself, and leaves CSV fields as text. */
        public String relation() {
            String file = DuckDb.literal(path);
            JsonNode options = dfm.at("/formatInfo/options");
            Function<String, String> option =
                    name -> DuckDb.literal(options.path(name).asText());
            return switch (dfm.at("/formatInfo/format").asText()) {
                case "parquet" -> "read_parquet(" + file + ", hive_partitioning = false)";
                case "json" ->
                    "read_ndjson(" + file
                            + ", hive_partitioning = false, maximum_depth = 1, maximum_object_size = 33554432)";
                default ->
                    "read_csv(" + file + ", hive_partitioning = false, header = true, all_varchar = true,"
                            + " allow_quoted_nulls = false, max_line_size = 40000000, sample_size = 1"
                            // DuckDB misreads a huge line that spans two buffers.
                            + ", buffer_size = "
                            + Math.max(64 << 20, path.toFile().length() + 1) + ", delim = "
                            + option.apply("fieldDelimiter")
                            + ", quote = " + option.apply("quoteChar") + ", escape = " + option.apply("escapeChar")
                            + ", nullstr = " + option.apply("nullValue") + ")";
            };
        }
    }

    private final Path root;
    private final String location;
    private final Map<String, String> settings;
    private final Runnable fetch;

    private LandedFiles(Path root, String location, Map<String, String> settings, Runnable fetch) {
        this.root = root;
        this.location = location;
        this.settings = settings;
        this.fetch = fetch;
    }

    public static LandedFiles inNewFolder() {
        return inFolder(temporaryFolder());
    }

    public static LandedFiles inFolder(Path root) {
        return new LandedFiles(root, root.toString(), Map.of("target.url", root.toString()), () -> {});
    }

    public static LandedFiles inNewBucket(S3Server s3) {
        String bucket = s3.newBucket();
        Path copy = temporaryFolder();
        Map<String, String> settings = new HashMap<>(s3.settings());
        settings.put("target.url", "s3://" + bucket + "/lake");
        return new LandedFiles(copy, bucket + "/lake", settings, () -> {
            for (String key : s3.keys(bucket, "lake/")) {
                Path file = copy.resolve(key.substring("lake/".length()));
                if (!key.startsWith("lake/_landfall/")
                        && !HALF_WRITTEN.matcher(key).matches()
                        && !Files.exists(file)) {
                    Sandbox.unchecked(() -> Files.createDirectories(file.getParent()));
                    s3.client().getObject(request -> request.bucket(bucket).key(key), file);
                }
            }
        });
    }

    private static Path temporaryFolder() {
        Path folder = Sandbox.newFolder("lake");
        ServerProcess.atExit(() -> Sandbox.deleteTree(folder));
        return folder;
    }

    /** {@code target.url}, and what it takes to reach it. */
    public Map<String, String> settings() {
        return settings;
    }

    /** The folder, or the bucket's local copy. An object is copied once: a later change to it is not seen. */
    public Path root() {
        return root;
    }

    /** What the .dfm files name now, in order of folder and name. Safe while files land. */
    public List<DataFile> files() {
        fetch.run();
        List<DataFile> files = new ArrayList<>();
        for (Path path : published(root)) {
            if (path.toString().endsWith(".dfm")) {
                JsonNode dfm = Sandbox.unchecked(() -> JSON.readTree(path.toFile()));
                String name = dfm.at("/fileInfo/name").asText() + "."
                        + dfm.at("/fileInfo/extension").asText();
                files.add(new DataFile(path.resolveSibling(name), dfm));
            }
        }
        return files;
    }

    public long recordCount() {
        return files().stream().mapToLong(DataFile::recordCount).sum();
    }

    /** Waits for at least so many rows. Fails at once, with the trace, if one of the connectors fails. */
    public void awaitRecords(long count, ConnectWorker worker, String... connectors) {
        await().alias(count + " records from " + List.of(connectors))
                .atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(400))
                .untilAsserted(() -> {
                    for (String connector : connectors) {
                        String trace = worker.trace(connector);
                        if (!trace.isEmpty()) {
                            throw new IllegalStateException(connector + " failed: " + trace);
                        }
                    }
                    assertThat(recordCount()).isGreaterThanOrEqualTo(count);
                });
    }

    /**
     * Once landing has ended: asserts that data files and .dfm files pair up, and that each .dfm tells its file's
     * location, size, SHA-256, count and columns, and the file before it. CSV needs its header of names.
     */
    public List<DataFile> check() {
        List<DataFile> files = files();
        assertThat(published(root).stream().filter(path -> !path.toString().endsWith(".dfm")))
                .as("the data files, against those that a .dfm names")
                .containsExactlyInAnyOrderElementsOf(
                        files.stream().map(DataFile::path).toList());
        Map<Path, String> lastInFolder = new HashMap<>();
        withDuckDb(duck -> {
            for (DataFile file : files) {
                check(file, duck);
                Path table = file.folder().startsWith("snapshot=")
                        ? file.path().getParent().getParent()
                        : file.path().getParent();
                String before =
                        lastInFolder.put(table, table.relativize(file.path()).toString());
                assertThat(file.dfm().at("/landfallInfo/previous").textValue())
                        .as("the file before " + file.path())
                        .isEqualTo(before);
            }
        });
        return files;
    }

    /** A SQL expression, as text, over all rows in the order of {@link #files}. */
    public List<String> column(String expression) {
        List<String> values = new ArrayList<>();
        withDuckDb(duck -> files().forEach(
                        file -> values.addAll(duck.column("SELECT " + expression + " FROM " + file.relation()))));
        return values;
    }

    private void check(DataFile file, DuckDb duck) {
        JsonNode dfm = file.dfm();
        byte[] bytes = Sandbox.unchecked(() -> Files.readAllBytes(file.path()));
        byte[] digest =
                Sandbox.unchecked(() -> MessageDigest.getInstance("SHA-256")).digest(bytes);
        assertThat(dfm.at("/fileInfo/location").asText())
                .isEqualTo(location + "/" + root.relativize(file.path().getParent()));
        assertThat(dfm.at("/landfallInfo/bytes").asLong())
                .as("the size of " + file.path())
                .isEqualTo(bytes.length);
        assertThat(dfm.at("/landfallInfo/sha256").asText())
                .as("the SHA-256 of " + file.path())
                .isEqualTo(HexFormat.of().formatHex(digest));
        duck.run("CREATE OR REPLACE TABLE file AS FROM " + file.relation());
        assertThat(duck.column("SELECT count(*) FROM file"))
                .as("the rows of " + file.path())
                .containsExactly(String.valueOf(file.recordCount()));
        assertThat(duck.column("DESCRIBE file"))
                .as("the columns of " + file.path())
                .isEqualTo(file.columns());
        assertThat(dfm.at("/landfallInfo/sources").findValues("recordCount").stream()
                        .mapToLong(JsonNode::asLong)
                        .sum())
                .as("the rows in the sources of " + file.path())
                .isEqualTo(file.recordCount());
    }

    private static void withDuckDb(Consumer<DuckDb> action) {
        try (DuckDb duck = new DuckDb()) {
            action.accept(duck);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** It never enters the sink's own folder, where files come and go. */
    private static List<Path> published(Path path) {
        File[] children = path.toFile().listFiles((parent, name) -> !name.equals("_landfall"));
        if (children == null) {
            return Files.exists(path) ? List.of(path) : List.of();
        }
        return Stream.of(children)
                .sorted()
                .flatMap(child -> published(child.toPath()).stream())
                .toList();
    }
}
