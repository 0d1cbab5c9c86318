package dev.landfall.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class DocumentFormatTest {
    @Test
    void unknownKeysSurviveWithEveryDigit() {
        byte[] stored = "{\"formatVersion\":1,\"later\":0.12345678901234567890123}".getBytes(StandardCharsets.UTF_8);
        assertThat(JsonTrees.bytes(new DocumentFormat(1).parseState(stored, "ledger")))
                .isEqualTo(stored);
    }

    @Test
    void eachKindHasItsOwnVersion() {
        byte[] second = JsonTrees.bytes(new DocumentFormat(2).create());
        assertThat(new DocumentFormat(3).parseState(second, "ledger")).hasSize(1);
        assertThatThrownBy(() -> new DocumentFormat(1).parseState(second, "ledger"))
                .hasMessageStartingWith("ledger has format version 2, and this Landfall reads up to 1");
    }
}
