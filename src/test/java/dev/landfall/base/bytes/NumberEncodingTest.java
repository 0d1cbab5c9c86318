package dev.landfall.base.bytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.base.BadValueException;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.avro.io.BinaryData;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NumberEncodingTest {
    static LongStream aroundEveryPowerOfTwo() {
        return IntStream.range(0, Long.SIZE)
                .mapToObj(bit -> LongStream.of(1L << bit, (1L << bit) - 1, -(1L << bit), -(1L << bit) - 1))
                .flatMapToLong(values -> values);
    }

    @ParameterizedTest
    @MethodSource("aroundEveryPowerOfTwo")
    void readsWhatAvroWroteWhateverFollowsAndNothingPastTheLimit(long value) {
        byte[] encoded = new byte[10];
        int end = BinaryData.encodeLong(value, encoded, 0);
        for (int following = 0; following < 10; following++) {
            for (byte filler : new byte[] {0, 0x7f, -1}) {
                byte[] bytes = Arrays.copyOf(encoded, end + following);
                Arrays.fill(bytes, end, bytes.length, filler);
                BinaryReader whole = new BinaryReader().reset(bytes, 0, bytes.length);

                assertThat(whole.readLong()).isEqualTo(value);
                assertThat(whole.position()).isEqualTo(end);
                assertThatThrownBy(new BinaryReader().reset(bytes, 0, end - 1)::readLong)
                        .isInstanceOf(BadValueException.class);
            }
        }
    }
}
