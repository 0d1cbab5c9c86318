package dev.landfall.avro.json;

import static dev.landfall.converter.Messages.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.converter.InlineRegistry;
import dev.landfall.converter.Messages;
import java.util.Map;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonPayloadTest {
    private static final String PRICE = "{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}";
    private static final Map<String, String> TYPES = Map.of(
            "price", PRICE,
            "date", "{'type':'int','logicalType':'date'}",
            "time", "{'type':'int','logicalType':'time-millis'}",
            "millis", "{'type':'long','logicalType':'timestamp-millis'}",
            "nanos", "{'type':'long','logicalType':'timestamp-nanos'}",
            "local", "{'type':'long','logicalType':'local-timestamp-micros'}",
            "uuid", "{'type':'fixed','name':'U','size':16,'logicalType':'uuid'}",
            "pets",
                    "[{'type':'record','name':'z.Cat','fields':[{'name':'n','type':'int'}]},{'type':'record','name':'z.Dog','fields':[{'name':'n','type':'long'}]}]",
            "order",
                    Messages.record(
                            "{'name':'note','type':['null','string'],'default':null},{'name':'items','default':[],'type':"
                                    + "{'type':'array','items':{'type':'record','name':'I','fields':[{'name':'price','type':"
                                    + PRICE + "}]}}}"));

    private static Object roundTrip(String type, String text) {
        String schema = TYPES.getOrDefault(type, type.startsWith("[") ? type : "'" + type + "'");
        var converter = InlineRegistry.converter(json(schema), "json");
        return converter
                .toConnectData("t", converter.fromConnectData("t", null, json(text)))
                .value();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            order | {} | {'note':null,'items':[]}
            order | {'items':[{'price':1234.5}],'note':'x'} | {'note':'x','items':[{'price':1234.50}]}
            order | {'note':{'string':'x'}} | {'note':'x','items':[]}
            price | '12.30' | 12.30
            price | 1e2 | 100.00
            price | 0e-999999999 | 0.00
            date | '0001-01-01' | '0001-01-01'
            time | '13:45' | '13:45:00'
            millis | '2023-11-15 00:13:20+02:00' | '2023-11-14T22:13:20Z'
            millis | -1 | '1969-12-31T23:59:59.999Z'
            nanos | '1677-09-21T00:12:43.145224192Z' | '1677-09-21T00:12:43.145224192Z'
            local | '2024-02-29T12:00:00.000001' | '2024-02-29T12:00:00.000001'
            uuid | '123E4567-e89b-42d3-a456-426614174000' | '123e4567-e89b-42d3-a456-426614174000'
            bytes | 'AP8=' | 'AP8='
            long | 9007199254740993 | 9007199254740993
            int | 5.0 | 5
            double | 0.10000000000000001 | 0.1
            double | -0.0 | -0.0
            float | '-Infinity' | '-Infinity'
            ['double','long'] | 9007199254740993 | 9007199254740993
            ['int','double'] | 5.0 | 5.0
            ['string','bytes'] | 'not base64' | 'not base64'
            pets | {'Dog':{'n':1}} | {'n':1}
            pets | {'n':5000000000} | {'n':5000000000}
            """)
    void readsBackAs(String type, String given, String expected) {
        assertThat(roundTrip(type, given)).isEqualTo(json(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            order | {'items':[{'price':1},{'price':2},{'price':'abc'}]} | $.items[2].price: expected decimal(9,2), got 'abc'
            order | {'nte':'x'} | $.nte: record R has no such field
            order | {'note':'a','note':'b'} | $.note: the key is given twice
            order | {'note':5} | $.note: expected null or string, got 5
            order | {} {} | more text follows
            order | {'note': | not valid JSON at line 1
            price | 1.234 | would have to be rounded to scale 2
            price | 1e-999999999 | would have to be rounded to scale 2
            price | 12345678.9 | too many digits for decimal(9,2)
            price | '1,234' | expected decimal(9,2)
            date | '01/02/2024' | expected date such as '2024-02-29'
            millis | '2024-02-29T12:00:00' | with Z or an offset
            millis | '2024-02-29T12:00:00.0001Z' | would have to be rounded to timestamp-millis
            nanos | '2300-01-01T00:00:00Z' | outside the range of timestamp-nanos
            local | '2024-02-29T12:00:00Z' | expected local-timestamp-micros
            int | 2147483648 | expected int, got 2147483648
            int | 1.5 | expected int, got 1.5
            long | 1e999999999 | expected long
            long | '5' | expected long, got '5'
            float | 16777217 | would have to be rounded to fit a float
            double | 9007199254740993 | would have to be rounded to fit a double
            double | 1e-400 | would have to be rounded to fit a double
            string | '\\ud800' | half a surrogate pair
            bytes | 'abd' | expected bytes in base64
            ['string','bytes'] | 'abcd' | ambiguous: it fits both string and bytes
            pets | {'n':1} | name the branch, as in {'z.Cat': ...}
            pets | {'n':'x'} | $.n: expected int
            """)
    void refuses(String type, String given, String error) {
        assertThatThrownBy(() -> roundTrip(type, given))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(json(error));
    }
}
