package dev.landfall.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DocumentFormatTest {
    @Test
    void unknownKeysSurviveWithEveryDigit() {
        String later = "\"later\":0.12345678901234567890123";
        byte[] stored = ("{\"formatVersion\":1," + later + ",\"a\":[{\"columns\":[{" + later + "},[]]},null]}")
                .getBytes(StandardCharsets.UTF_8);
        assertThat(JsonTrees.bytes(parse(1, stored, JsonTrees::readExact))).isEqualTo(stored);
        assertThat(JsonTrees.bytes(parse(1, stored, PackedColumns::readTree))).isEqualTo(stored);
    }

    @Test
    void eachKindHasItsOwnVersion() {
        byte[] second = JsonTrees.bytes(new DocumentFormat(2).create());
        assertThat(parse(3, second, JsonTrees::readExact)).hasSize(1);
        assertThatThrownBy(() -> parse(1, second, JsonTrees::readExact))
                .hasMessageStartingWith("ledger has format version 2, and this Landfall reads up to 1");
    }

    @Test
    void aDocumentThatIsCutAnywhereOrGoesOnIsDamaged() {
        byte[] stored = "{\"formatVersion\":1,\"a\":[{\"columns\":[{\"b\":[1]}]}]} 1".getBytes(StandardCharsets.UTF_8);
        IntStream.concat(IntStream.range(0, stored.length - 2), IntStream.of(stored.length))
                .forEach(length -> assertThatThrownBy(
                                () -> parse(1, Arrays.copyOf(stored, length), PackedColumns::readTree))
                        .hasMessageStartingWith("ledger is damaged"));
    }

    private static ObjectNode parse(int version, byte[] stored, DocumentFormat.TreeReader reader) {
        return new DocumentFormat(version).parseState(new ByteArrayInputStream(stored), "ledger", reader);
    }
}
