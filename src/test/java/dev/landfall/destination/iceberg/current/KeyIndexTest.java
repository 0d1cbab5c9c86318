package dev.landfall.destination.iceberg.current;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.stage.keyed.KeyDigest;
import dev.landfall.stage.keyed.TableKey;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.testing.TestClock;
import dev.landfall.work.DiskCache;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyIndexTest {
    private static final TableKey KEY =
            new TableKey(List.of(new Field("id", ColumnType.of(ColumnKind.INT64).orNull(), 1)));

    private final KeyDigest digest = new KeyDigest(KEY);

    private KeyDigest digestOf(long id) {
        BinaryWriter key = new BinaryWriter(16);
        key.writeLong(1);
        key.writeLong(id);
        digest.read(key.reader());
        return digest;
    }

    /** A full segment has over a hundred pairs of keys with one prefix. With 700 distinct keys, one fills whole blocks. */
    @ParameterizedTest
    @CsvSource({"1,1,1", "256,256,1", "257,257,2", "300000,700,3", "1048999,1048999,1", "1048999,1048999,5003"})
    void itFindsEachRowOfTheWantedKeysAndNoOther(int rows, int distinct, int step, @TempDir Path folder)
            throws IOException {
        SortedKeys wanted = new SortedKeys(2 * distinct / step + 1);
        for (int id = 0; id < 2 * distinct; id += step) {
            wanted.add(digestOf(id));
        }
        wanted.sort();
        Hits hits = new Hits();

        try (DiskCache cache = new DiskCache(folder, 1 << 30, new TestClock());
                DiskCache.OpenEntry index = cache.add("table", "file", KeyIndex.bytesOf(rows), out -> {
                    for (int first = 0; first < rows; first += KeyIndex.SEGMENT_ROWS) {
                        SortedKeys segment = new SortedKeys(KeyIndex.SEGMENT_ROWS);
                        IntStream.range(first, Math.min(rows, first + KeyIndex.SEGMENT_ROWS))
                                .forEach(row -> segment.add(digestOf(row % distinct)));
                        KeyIndex.writeSegment(segment, first, out);
                    }
                })) {
            new KeyIndex().search(index, rows, wanted, hits);
        }

        hits.sort();
        int[] expected = IntStream.range(0, rows)
                .filter(row -> row % distinct % step == 0)
                .toArray();
        assertThat(Arrays.mismatch(
                        IntStream.range(0, hits.count()).map(hits::position).toArray(), expected))
                .isEqualTo(-1);
        assertThat(IntStream.range(0, hits.count())
                        .filter(hit -> hits.ordinal(hit) * step != hits.position(hit) % distinct))
                .isEmpty();
    }
}
