package dev.landfall.cli.verify;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.landfall.base.Digests;
import dev.landfall.cli.verify.TableReport.FileFault;
import dev.landfall.destination.landing.Dfm;
import dev.landfall.format.Compression;
import dev.landfall.store.ObjectStore;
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
    record ScanResult(long rows, @Nullable String wrongColumns) {}

    CheckedFile run(String dfmKey) {
        Dfm dfm;
        try {
            if (sizes.getOrDefault(dfmKey, 0L) > MAX_DFM_BYTES) {
                throw new IOException("it is larger than 16 MiB");
            }
            ObjectStore.Versioned stored = store.read(dfmKey);
            if (stored == null) {
                throw new IOException("it was removed during the check");
            }
            dfm = Dfm.parse(stored.content());
        } catch (IOException e) {
            return unusable(dfmKey, "cannot be read: " + e.getMessage());
        }
        int nameStart = dfmKey.lastIndexOf('/') + 1;
        if (!dfm.fitsName(dfmKey.substring(nameStart))) {
            return unusable(dfmKey, "it describes another file, " + dfm.dataName());
        }
        String dataKey = dfmKey.substring(0, nameStart) + dfm.dataName();
        Long size = sizes.get(dataKey);
        List<String> problems = new ArrayList<>();
        if (size == null || !checkData(dataKey, size, dfm, problems)) {
            problems.add("it is missing, though " + dfmKey + " describes it");
        }
        return new CheckedFile(
                dataKey,
                dfm.recordCount(),
                size == null ? 0 : size,
                dfm.hasExtensions() ? new CheckedFile.Lineage(dfm.batch(), dfm.previous(), dfm.sources()) : null,
                new CheckedFile.Arrangement(Dfm.layoutOf(dfmKey), dfm.partitionBy()),
                problems.stream()
                        .map(problem -> new FileFault(dataKey, problem))
                        .toList());
    }

    private static CheckedFile unusable(String dfmKey, String problem) {
        return new CheckedFile(dfmKey, 0, 0, null, null, List.of(new FileFault(dfmKey, problem)));
    }

    /** Gives false if the file is gone. */
    private boolean checkData(String key, long size, Dfm dfm, List<String> problems) {
        Long declaredSize = dfm.bytes();
        if (declaredSize != null && declaredSize != size) {
            problems.add("its size is " + size + " bytes, but the .dfm says " + declaredSize);
        }
        MessageDigest digest = Digests.sha256();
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
        if (dfm.sha256() != null && !HexFormat.of().formatHex(digest.digest()).equals(dfm.sha256())) {
            problems.add("its SHA-256 differs from the .dfm's");
        }
        return true;
    }

    private static void checkContent(InputStream stored, long size, Dfm dfm, List<String> problems) {
        ScanResult content;
        try (InputStream plain = decompress(stored, dfm.compression())) {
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

    private static InputStream decompress(InputStream stored, Compression compression) throws IOException {
        return switch (compression) {
            case GZIP -> new GZIPInputStream(stored, 1 << 16);
            case ZSTD -> new ZstdInputStreamNoFinalizer(stored);
            default -> stored;
        };
    }
}
