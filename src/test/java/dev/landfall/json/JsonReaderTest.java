package dev.landfall.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.json.JsonReader.NumberText;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonReaderTest {
    @Test
    void aRecordKeepsTheSpellingOfItsNumbers() {
        assertThat(JsonReader.parseRecord("[7, 1.50, 1e3, 9223372036854775808]"))
                .isEqualTo(List.of(
                        7L, new NumberText("1.50"), new NumberText("1e3"), new NumberText("9223372036854775808")));
        assertThat(JsonReader.parse("[7, 1.50]")).isEqualTo(List.of(7, new BigDecimal("1.50")));
    }

    @Test
    void anErrorInARecordHasNoPathAndQuotesNoValue() {
        assertThatThrownBy(() -> JsonReader.parseRecord("{\"ann\": secret}"))
                .hasMessageContaining("it is malformed at line 1")
                .hasMessageNotContainingAny("ann", "secret");
        String twice = "{\"ann\": [{\"a\": 1, \"a\": 2}]}";
        assertThatThrownBy(() -> JsonReader.parseRecord(twice))
                .hasMessageStartingWith("the JSON has the key \"a\" twice");
        assertThatThrownBy(() -> JsonReader.parse(twice)).hasMessage("$.ann[0].a: the key is given twice");
    }
}
