package dev.landfall.input.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.input.document.SchemalessDocument;
import java.util.Map;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogPlacesTest {
    @ParameterizedTest
    @CsvSource({
        "26464696,26464696",
        "007,7",
        "999999999999999999,999999999999999999",
        "9999999999999999999,0",
        "mysql-bin.000002:154,2199023255706",
        "mysql-bin:154,0",
        "00000027:00000758:0005,0",
        "-5,0",
        "+5,0",
        "٤٢,0",
        "'',0"
    })
    void aPositionBecomesANumberOnlyIfItsOrderIsKnown(String position, long number) {
        SinkRecord record = new SinkRecord("orders", 0, null, null, null, null, 0);

        assertThat(LogPlaces.of(position, SchemalessDocument.of(Map.of()), "", record)
                        .position())
                .isEqualTo(number);
    }
}
