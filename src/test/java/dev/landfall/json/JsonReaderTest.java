package dev.landfall.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.json.JsonReader.NumberText;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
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

    @Test
    void anErrorNamesTheOneLimitThatWasPassed() {
        Map.of(
                        "[".repeat(1001),
                        "1000 levels.",
                        "1".repeat(10_001),
                        "10000 characters in a number.",
                        "{\"" + "k".repeat(50_001) + "\": 1}",
                        "50000 characters in a key.")
                .forEach((text, limit) -> assertThatThrownBy(() -> JsonReader.parseRecord(text))
                        .hasMessageContaining("it passes a limit: " + limit));
    }
}
