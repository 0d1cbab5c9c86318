package dev.landfall.cli.verify;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.landfall.cli.verify.TableReport.Fault;
import dev.landfall.destination.landing.Dfm;
import dev.landfall.store.ObjectStore;
import dev.landfall.table.PathNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Checks one data file against its .dfm, reading it once as a stream. Thread-safe. */
record FileCheck(ObjectStore store, Map<String, Long> sizes) {
    private static final long MAX_DFM_BYTES = 16 << 20;

    /** What a file was found to hold. {@code wrongColumns} is null if they are those of the .dfm. */
    record Content(long rows, @Nullable String wrongColumns) {}

    CheckedFile run(String dfmKey) {
        Dfm dfm;
        try {
            ObjectStore.Versioned stored = sizes.getOrDefault(dfmKey, 0L) > MAX_DFM_BYTES ? null : store.read(dfmKey);
            if (stored == null) {
                throw new IOException("it is larger than 16 MiB, or was removed during the check");
            }
            dfm = Dfm.parse(stored.content());
        } catch (IOException e) {
            return new CheckedFile(dfmKey, 0, 0, null, List.of(new Fault(dfmKey, "cannot be read: " + e.getMessage())));
        }
        String dataKey = dfmKey.substring(0, dfmKey.lastIndexOf('/') + 1) + dfm.dataName();
        String stem = dfmKey.substring(dfmKey.lastIndexOf('/') + 1).replaceAll("^_|dfm$", "");
        if (!dfm.dataName().startsWith(stem) && !dfm.dataName().startsWith("_" + stem)) {
            return new CheckedFile(
                    dfmKey, 0, 0, null, List.of(new Fault(dfmKey, "it describes another file, " + dfm.dataName())));
        }
        Long size = sizes.get(dataKey);
        List<String> problems = new ArrayList<>();
        if (size == null || !checkData(dataKey, size, dfm, problems)) {
            problems.add("it is missing, though " + dfmKey + " describes it");
        }
        return new CheckedFile(
                dataKey,
                dfm.recordCount(),
                size == null ? 0 : size,
                lineage(dfm.extensions()),
                problems.stream().map(problem -> new Fault(dataKey, problem)).toList());
    }

    private boolean checkData(String key, long size, Dfm dfm, List<String> problems) {
        JsonNode extensions = dfm.extensions();
        if (extensions.has("bytes") && extensions.path("bytes").asLong() != size) {
            problems.add("its size is " + size + " bytes, but the .dfm says " + extensions.path("bytes"));
        }
        MessageDigest digest = PathNames.newSha256();
        try (InputStream stored = store.open(key)) {
            if (stored == null) {
                return false;
            }
            InputStream hashed = new DigestInputStream(stored, digest) {
                @Override
                public void close() {
                    // A reader that stops early leaves the rest to be hashed.
                }
            };
            checkContent(hashed, size, dfm, problems);
            hashed.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            problems.add("it cannot be read: " + e.getMessage());
            return true;
        }
        if (extensions.has("sha256")
                && !HexFormat.of()
                        .formatHex(digest.digest())
                        .equals(extensions.path("sha256").asText())) {
            problems.add("its SHA-256 differs from the .dfm's");
        }
        return true;
    }

    private static void checkContent(InputStream stored, long size, Dfm dfm, List<String> problems) {
        Content content;
        try (InputStream plain = decompress(stored, dfm.dataName())) {
            content = switch (dfm.format()) {
                case "delimited" -> new CsvScan(plain, dfm).run();
                case "json" -> JsonScan.run(plain, dfm);
                case "parquet" -> ParquetScan.run(plain, size, dfm);
                default -> throw new IOException("that format is unknown");
            };
        } catch (IOException e) {
            problems.add("it cannot be read as '" + dfm.format() + "': "
                    + (e.getMessage() == null ? "it ends early" : e.getMessage()));
            return;
        }
        if (content.rows() != dfm.recordCount()) {
            problems.add("its row count is " + content.rows() + ", but the .dfm says " + dfm.recordCount());
        }
        if (content.wrongColumns() != null && !dfm.columns().isEmpty()) {
            problems.add("its columns differ from the .dfm's: " + content.wrongColumns());
        }
    }

    private static InputStream decompress(InputStream stored, String name) throws IOException {
        if (name.endsWith(".gz")) {
            return new GZIPInputStream(stored, 1 << 16);
        }
        return name.endsWith(".zst") ? new ZstdInputStreamNoFinalizer(stored) : stored;
    }

    private static CheckedFile.@Nullable Lineage lineage(JsonNode extensions) {
        if (extensions.isMissingNode()) {
            return null;
        }
        List<CheckedFile.Offsets> offsets = extensions
                .path("sources")
                .valueStream()
                .map(source -> new CheckedFile.Offsets(
                        source.path("topic").asText() + "-" + source.path("partition") + " (connector "
                                + source.path("connector").asText() + ", generation " + source.path("generation") + ")",
                        source.path("firstOffset").asLong(),
                        source.path("lastOffset").asLong()))
                .toList();
        return new CheckedFile.Lineage(
                extensions.path("batch").asText(), extensions.path("previous").textValue(), offsets);
    }
}
