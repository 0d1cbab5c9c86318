package dev.landfall.destination.landing;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.base.BadValueException;
import dev.landfall.format.Compression;
import dev.landfall.json.DocumentFormat;
import dev.landfall.json.JsonTrees;
import dev.landfall.json.TextDecoder;
import dev.landfall.table.TableName;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A .dfm as read, Landfall's or Qlik's, and the rules that pair one with its data file. The <em>extensions</em> are
 * what only Landfall writes, under {@code landfallInfo}.
 */
public record Dfm(JsonNode json) {
    private static final String SUFFIX = ".dfm";
    static final DocumentFormat EXTENSIONS = new DocumentFormat(1);
    private static final Pattern DATA_FILE =
            Pattern.compile("(?s)(.*/)?([^/_.][^/]*)\\.(csv|json|parquet)(\\.gz|\\.zst)?");

    /** A column as the .dfm declares it. {@code type} is Qlik's name, such as {@code INT4}. */
    public record DfmColumn(String name, String type, int scale) {}

    /** The offsets of one Kafka partition that a file holds. */
    public record DfmOffsets(
            String connector, String topic, long partition, long generation, long firstOffset, long lastOffset) {
        /** Names the sequence of offsets, within which no offset may land twice. */
        public String stream() {
            return topic + "-" + partition + " (connector " + connector + ", generation " + generation + ")";
        }
    }

    /** What separates and quotes the fields of a CSV file. */
    public record DfmDelimiters(String field, String record, String quote, String escape) {}

    public static boolean isDfm(String key) {
        return key.endsWith(SUFFIX);
    }

    /** Where each layout would put the .dfm of a data file. Empty if the key is not named like a data file. */
    public static List<String> keysFor(String dataKey) {
        Matcher parts = DATA_FILE.matcher(dataKey);
        if (!parts.matches()) {
            return List.of();
        }
        String folder = Objects.requireNonNullElse(parts.group(1), "");
        return Stream.of(LandingLayout.values())
                .map(layout -> folder + layout.dfmName(parts.group(2)))
                .distinct()
                .toList();
    }

    /** The folder of a file above any partition or load folders ({@code name=value/}): empty, or ending in a slash. */
    public static String tableFolder(String key) {
        return key.substring(0, key.lastIndexOf('/') + 1).replaceFirst("(^|(?<=/))([^/]*=[^/]*/)+$", "");
    }

    /** The folder of the load that a file is in, such as {@code snapshot=20250121T083015Z/}. Empty if it is in none. */
    public static String loadFolder(String key) {
        return LandingLayout.loadFolderOf(key);
    }

    /** The keys of a file's partition folders, as in {@code region,dt}. */
    static String folderKeys(String key) {
        String folders = key.substring(tableFolder(key).length(), key.lastIndexOf('/') + 1);
        return folders.replaceAll("=[^/]*/$", "").replaceAll("=[^/]*/", ",");
    }

    /** What the path of a .dfm shows of the settings that it landed with. */
    public static String layoutOf(String dfmKey) {
        if (!loadFolder(dfmKey).isEmpty()) {
            return LandingLayout.SNAPSHOTS.asSetting();
        }
        boolean hidden = dfmKey.startsWith("_", dfmKey.lastIndexOf('/') + 1);
        return describeLayout(hidden ? LandingLayout.PARTITIONED : LandingLayout.LANDING, dfmKey);
    }

    static String describeLayout(LandingLayout layout, String key) {
        String keys = folderKeys(key);
        return layout.asSetting() + (keys.isEmpty() ? "" : " in folders by " + keys);
    }

    /** The path of a file's table, which its data folder and its change folder share. */
    public static String tablePath(String key) {
        return tableFolder(key).replaceFirst("(" + TableName.CHANGES_SUFFIX + ")?/$", "");
    }

    /** @throws IOException with what is wrong with it */
    public static Dfm parse(byte[] content) throws IOException {
        Dfm dfm;
        try {
            dfm = new Dfm(JsonTrees.MAPPER
                    .reader()
                    .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(TextDecoder.decode(content)));
        } catch (IOException | BadValueException e) {
            throw new IOException("it is not JSON", e);
        }
        if (dfm.json.at("/fileInfo/name").asText().isEmpty()) {
            throw new IOException("it lacks fileInfo.name");
        }
        if (!dfm.json.at("/fileInfo/recordCount").isIntegralNumber()) {
            throw new IOException("it lacks a whole number as fileInfo.recordCount");
        }
        if (dfm.dataName().contains("/")) {
            throw new IOException("its fileInfo.name is a path");
        }
        if (EXTENSIONS.isTooNew(dfm.extensions())) {
            throw new IOException("a newer Landfall wrote it; check it with that release's command");
        }
        return dfm;
    }

    /** The data file lies beside its .dfm. {@code location} is not used, since a landing may have been copied. */
    public String dataName() {
        String extension = json.at("/fileInfo/extension").asText("");
        return json.at("/fileInfo/name").asText() + (extension.isEmpty() ? "" : "." + extension);
    }

    public long recordCount() {
        return json.at("/fileInfo/recordCount").asLong();
    }

    /** Whether the data file's name fits that of the .dfm, as {@code a.csv.gz} fits {@code a.dfm} and {@code _a.dfm}. */
    public boolean fitsName(String dfmName) {
        String stem = dfmName.replaceAll("^_|dfm$", "");
        return dataName().startsWith(stem) || dataName().startsWith("_" + stem);
    }

    public Compression compression() {
        return dataName().endsWith(".gz")
                ? Compression.GZIP
                : dataName().endsWith(".zst") ? Compression.ZSTD : Compression.NONE;
    }

    /** {@code delimited}, {@code json} or {@code parquet}, if Landfall wrote it. */
    public String format() {
        return json.at("/formatInfo/format").asText();
    }

    public DfmDelimiters delimiters() {
        String quote = option("quoteChar", "\"");
        return new DfmDelimiters(
                option("fieldDelimiter", ","), option("recordDelimiter", "\n"), quote, option("escapeChar", quote));
    }

    /** A CSV option. A control character may be spelled as its escape or in hex. */
    private String option(String name, String otherwise) {
        String value = json.at("/formatInfo/options").path(name).asText("");
        if (value.matches("0[xX](\\p{XDigit}{2})+")) {
            return new String(HexFormat.of().parseHex(value.substring(2)), StandardCharsets.UTF_8);
        }
        return value.isEmpty()
                ? otherwise
                : value.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t");
    }

    public List<DfmColumn> columns() {
        return json.at("/dataInfo/columns")
                .valueStream()
                .map(column -> new DfmColumn(
                        column.path("name").asText(),
                        column.path("type").asText(),
                        column.path("scale").asInt()))
                .toList();
    }

    public List<String> columnNames() {
        return columns().stream().map(DfmColumn::name).toList();
    }

    public boolean hasExtensions() {
        return !extensions().isMissingNode();
    }

    /** The data file's size, if the extensions give it. */
    public @Nullable Long bytes() {
        return extensions().has("bytes") ? extensions().get("bytes").asLong() : null;
    }

    public @Nullable String sha256() {
        return extensions().has("sha256") ? extensions().get("sha256").asText() : null;
    }

    /** What the file's partition folders stand for, if the extensions say. */
    public @Nullable String partitionBy() {
        return extensions().path("partitionBy").textValue();
    }

    /** The token that the files of one batch share. */
    public String batch() {
        return extensions().path("batch").asText();
    }

    /** The path, from the table's folder, of the data file before this one. Null for the first. */
    public @Nullable String previous() {
        return extensions().path("previous").textValue();
    }

    public List<DfmOffsets> sources() {
        return extensions().path("sources").valueStream().map(Dfm::source).toList();
    }

    private static DfmOffsets source(JsonNode json) {
        return new DfmOffsets(
                json.path("connector").asText(),
                json.path("topic").asText(),
                json.path("partition").asLong(),
                json.path("generation").asLong(),
                json.path("firstOffset").asLong(),
                json.path("lastOffset").asLong());
    }

    private JsonNode extensions() {
        return json.path("landfallInfo");
    }
}
