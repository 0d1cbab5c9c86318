package dev.landfall.destination.landing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.cli.Cli;
import dev.landfall.sink.Landings;
import dev.landfall.sink.LoggedWarnings;
import dev.landfall.sink.TestSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutChangesTest {
    @TempDir
    Path lake;

    private List<String> land(int from, int to, String settings) {
        return LoggedWarnings.during(() -> Landings.orders(lake, from, to, settings.split("&")));
    }

    private void forgetLayout() throws IOException {
        Path ledger = lake.resolve("_landfall/ledgers/orders.json");
        Files.writeString(
                ledger,
                ((ObjectNode) TestSink.json(TestSink.read(ledger)))
                        .without("layout")
                        .toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            layout=landing | layout=partitioned&partition.by=id | layout=landing, and now gets layout=partitioned | layout=landing
            layout=partitioned&partition.by=id | layout=landing | partition.by=id, and now gets layout=landing | layout=partitioned in folders by id
            layout=partitioned&partition.by=note | layout=partitioned&partition.by=note,id | now gets layout=partitioned and partition.by=note,id | in folders by note,id
            layout=partitioned&partition.by=d=day(@timestamp) | layout=partitioned&partition.by=d=month(@timestamp) | d=day(@timestamp), and now | partition.by=d=month(@timestamp)
            layout=partitioned&partition.by=day(@timestamp) | layout=partitioned&partition.by=day(@timestamp)&partition.time.zone=Asia/Tokyo | in Asia/Tokyo | in Asia/Tokyo
            """)
    void aChangeIsWarnedOfOnceAndFoundByVerify(String before, String after, String warning, String fault) {
        assertThat(land(0, 6, before)).isEmpty();
        assertThat(land(6, 12, after)).singleElement().asString().contains("Table orders", warning);
        assertThat(land(12, 15, after)).isEmpty();

        Cli verify = Cli.run("verify", lake);
        verify.assertFails(1, "found 1 fault");
        assertThat(verify.out()).contains("the table mixes layouts", fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            layout=landing | layout=partitioned&partition.by=id | 1
            layout=partitioned&partition.by=note | layout=partitioned&partition.by=id | 1
            layout=partitioned&partition.by=note,id | layout=partitioned&partition.by=note,id | 0
            layout=landing | layout=landing | 0
            """)
    void aLedgerThatDoesNotKeepItsLayoutShowsItInItsNames(String before, String after, int warnings)
            throws IOException {
        land(0, 3, before);
        forgetLayout();
        assertThat(land(3, 6, after)).hasSize(warnings);
    }

    @Test
    void anotherSpellingIsNoChange() {
        land(0, 3, "layout=partitioned&partition.by=note,day(@timestamp)");
        assertThat(
                        land(
                                3,
                                6,
                                "layout=PARTITIONED&partition.by=note=note, timestamp_day = DAY(@timestamp)&partition.time.zone=Z"))
                .isEmpty();
        assertThat(Cli.run("verify", lake).result()).endsWith("ok");
    }
}
