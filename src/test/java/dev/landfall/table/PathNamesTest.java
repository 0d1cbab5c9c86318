package dev.landfall.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** "Names from data" in docs/files.md. */
class PathNamesTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Orders2          | Orders2
            a._-$@+, ()      | a._-$@+, ()
            a/b              | a%2Fb
            a\\b             | a%5Cb
            a=b:c*           | a%3Db%3Ac%2A
            a%2Fb            | a%252Fb
            a~b              | a%7Eb
            é                | %C3%A9
            😀               | %F0%9F%98%80
            .hidden          | %2Ehidden
            ..               | %2E.
            ../up            | %2E.%2Fup
            _landfall        | %5Flandfall
            _landfall2       | %5Flandfall2
            _other_landfall  | _other_landfall
            """)
    void escapesAName(String name, String expected) {
        assertThat(PathNames.of(name)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            region | eu               | region=eu
            city   | São Paulo        | city=São Paulo
            at     | 2025-01-21 08:30 | at=2025-01-21 08%3A30
            path   | ../a\\b          | path=..%2Fa%5Cb
            a=b    | c=d              | a%3Db=c%3Dd
            v      | 100%             | v=100%25
            v      | "#'*?{[]^        | v=%22%23%27%2A%3F%7B%5B%5D%5E
            v      | a\tb\177c        | v=a%09b%7Fc
            v      | }~+&             | v=}~+&
            """)
    void escapesAPartitionAsHiveDoes(String key, String value, String expected) {
        assertThat(PathNames.hive(key, value)).isEqualTo(expected);
    }

    @Test
    void keepsANameOf200Bytes() {
        assertThat(PathNames.of("a".repeat(200))).isEqualTo("a".repeat(200));
        assertThat(PathNames.hive("k", "é".repeat(99))).isEqualTo("k=" + "é".repeat(99));
    }

    /** The starts differ in length, so that a cut by bytes alone would split a character or an escape. */
    @ParameterizedTest
    @ValueSource(strings = {"a", "/", "é", "日", "😀"})
    void cutsALongerNameBetweenCharactersAndEndsItInAHash(String letter) {
        for (String start : new String[] {"", "x", "xx", "xxx"}) {
            String name = start + letter.repeat(201);

            assertThat(new String[] {PathNames.of(name), PathNames.hive("k", name)})
                    .allSatisfy(cut -> assertThat(cut.getBytes(UTF_8)).hasSizeBetween(150, 200))
                    .allSatisfy(cut -> assertThat(cut).matches("([^%\\x{FFFD}]|%\\p{XDigit}{2})+~\\p{XDigit}+"));
            assertThat(PathNames.of(name + "1")).isNotEqualTo(PathNames.of(name + "2"));
            assertThat(PathNames.hive("k", name + "1")).isNotEqualTo(PathNames.hive("k", name + "2"));
        }
    }
}
