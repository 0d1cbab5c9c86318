package dev.landfall.stage.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyDigestTest {
    private static KeyDigest digestOf(ColumnKind... kinds) {
        return new KeyDigest(new TableKey(IntStream.range(0, kinds.length)
                .mapToObj(column ->
                        new Field("key" + column, ColumnType.of(kinds[column]).orNull()))
                .toList()));
    }

    private static long high(KeyDigest digest, Long... values) {
        BinaryWriter key = new BinaryWriter(32);
        for (Long value : values) {
            key.writeLong(value == null ? 0 : 1);
            if (value != null) {
                key.writeLong(value);
            }
        }
        digest.read(key.reader());
        return digest.high();
    }

    @ParameterizedTest
    @EnumSource(names = {"INT64", "DATE"})
    void paddedBytesOfAValueGiveItsDigest(ColumnKind kind) {
        KeyDigest digest = digestOf(kind);
        long plain = high(digest, 1L);

        digest.read(new BinaryReader().reset(new byte[] {2, (byte) 0x82, 0}, 0, 3));

        assertThat(digest.high()).isEqualTo(plain);
    }

    @Test
    void aNullAndTheIntegersAtTheEdgesAreAllDifferentKeys() {
        KeyDigest digest = digestOf(ColumnKind.INT64);

        assertThat(Arrays.asList(null, 0L, 1L, -1L, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE).stream()
                        .map(value -> high(digest, value)))
                .doesNotHaveDuplicates();
    }

    @Test
    void eachIntegerOfAKeyCounts() {
        KeyDigest digest = digestOf(ColumnKind.INT64, ColumnKind.INT64);

        assertThat(List.of(high(digest, 1L, 1L), high(digest, 1L, 2L), high(digest, 2L, 1L)))
                .doesNotHaveDuplicates();
    }

    /** The key cache is searched by a digest's first bits, and a batch's changes by its last. */
    @ParameterizedTest
    @ValueSource(longs = {1, -1, 1000, 1L << 22, 1L << 46})
    void integersAtEvenStepsSpreadEvenlyOverBothEnds(long step) {
        KeyDigest digest = digestOf(ColumnKind.INT64);
        int[] firstBytes = new int[256];
        int[] lastBytes = new int[256];

        LongStream.range(0, 256 * 400).forEach(count -> {
            firstBytes[(int) (high(digest, count * step) >>> 56)]++;
            lastBytes[digest.low() & 0xff]++;
        });

        assertThat(IntStream.concat(Arrays.stream(firstBytes), Arrays.stream(lastBytes)))
                .allSatisfy(keys -> assertThat(keys).isBetween(300, 500));
    }
}
