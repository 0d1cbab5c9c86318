package dev.landfall.base.bytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StringEncodingTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "?", "\u007f", "\u0080", "\u0141", "\uFFFD", "\uD83D\uDE00"})
    void agreesWithAvroAtEveryLengthAroundTheShortForm(String ending) throws IOException {
        for (int length = 0; length < 70; length++) {
            String text = "a".repeat(length) + ending;
            BinaryWriter out = new BinaryWriter(0);
            out.writeString(text);

            assertThat(DecoderFactory.get()
                            .binaryDecoder(out.toByteArray(), null)
                            .readString())
                    .isEqualTo(text);
            assertThat(new BinaryReader().reset(out.array(), 0, out.size()).readString())
                    .isEqualTo(text);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"02ff", "04c080", "06eda080", "04e282", "08f4908080", "08efbfbd80"})
    void refusesMalformedUtf8(String hex) {
        byte[] bytes = HexFormat.of().parseHex(hex);

        assertThatThrownBy(
                        () -> new BinaryReader().reset(bytes, 0, bytes.length).readString())
                .hasMessageContaining("not valid UTF-8");
    }

    @Test
    void aStrayByteCountsAnywhereInTheTextAndNowhereAroundIt() {
        byte[] bytes = new byte[40];
        for (int from = 0; from < 12; from++) {
            for (int to = from; to <= bytes.length; to++) {
                for (int stray = 0; stray < bytes.length; stray++) {
                    Arrays.fill(bytes, (byte) 'a');
                    bytes[stray] = (byte) 0x80;

                    assertThat(Utf8.isValid(bytes, from, to)).isEqualTo(stray < from || stray >= to);
                }
            }
        }
    }
}
