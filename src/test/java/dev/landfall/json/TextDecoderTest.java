package dev.landfall.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextDecoderTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void readsEachEncodingWithAndWithoutItsMark(String encoding) {
        Charset charset = Charset.forName(encoding);
        for (String text : List.of("1", "{}", "{\"name\": \"Zo\u00eb \ud83d\ude00\"}")) {
            assertThat(TextDecoder.decode(text.getBytes(charset))).isEqualTo(text);
            assertThat(TextDecoder.decode(("\uFEFF" + text).getBytes(charset))).isEqualTo(text);
        }
    }

    @Test
    void refusesWhatIsNotUnicode() {
        assertThatThrownBy(() -> TextDecoder.decode("\"Zo\u00eb\"".getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessage(TextDecoder.BAD_ENCODING);
    }
}
