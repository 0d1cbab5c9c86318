package dev.landfall.converter.wire;

import static dev.landfall.converter.Messages.json;
import static dev.landfall.converter.Messages.message;
import static dev.landfall.converter.Messages.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.converter.InlineRegistry;
import dev.landfall.converter.Jvm;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;

/** Messages of up to 1 MB that would take far more to hold, in a JVM with a heap of 128 MB. */
class HostileMessagesTest {
    private static final int MB = 1_000_000;
    private static final String EXPANDS = "expands to more than";
    private static final String LIST = record("{'name':'next','type':['null','R']}");

    @Test
    void noneExhaustsTheHeapOrTheStack() throws Exception {
        assertThat(Jvm.output(Jvm.start("-Xmx128m", HostileMessagesTest.class.getName())))
                .contains("all refused or read");
    }

    public static void main(String[] args) {
        for (String format : List.of("struct", "json")) {
            refusedMessages(format);
            assertThat(read(format, array("'boolean'"), items(MB, "00"))).isNotNull();
            assertThat(read(format, array("'string'"), items(MB / 2, "0261"))).isNotNull();
            assertThat(read(format, LIST, "02".repeat(999) + "00")).isNotNull();
        }
        refusedJson();
        refusedSchemas();
        System.out.println("all refused or read");
    }

    private static void refusedMessages(String format) {
        String doubling = "{'type':'record','name':'T0','fields':[]}";
        for (int i = 1; i < 60; i++) {
            doubling = "{'type':'record','name':'T%d','fields':[{'name':'a','type':%s},{'name':'b','type':'T%d'}]}"
                    .formatted(i, doubling, i - 1);
        }
        refused(format, doubling, "", format.equals("json") ? EXPANDS : "more than 200000 types");
        refused(format, array("'null'"), items(111_000_000, ""), EXPANDS);
        refused(format, array("'null'"), "feff7f".repeat(MB / 3), EXPANDS);
        refused(format, array("'null'"), "ffffffffffffffffff0100", EXPANDS);
        refused(format, array(record("")), items(Integer.MAX_VALUE, "") + "00".repeat(MB), EXPANDS);
        refused(
                format,
                array(record(repeat(300, i -> "{'name':'f" + i + "','type':'null'}") + ",{'name':'x','type':'int'}")),
                items(MB, "00"),
                EXPANDS);
        refused(format, LIST, "02".repeat(MB), "nested more than 1000 levels");
        refused(format, record("{'name':'self','type':'R'}"), "", "nested more than 1000 levels");
        refused(format, "'string'", "feffffff0f", "a length of 2147483647 is given");
        refused(format, "{'type':'fixed','name':'F','size':2000000000}", "00", "ends in the middle");
        if (format.equals("json")) {
            refused(
                    format,
                    array("{'type':'enum','name':'E','symbols':['" + "\u0416".repeat(500) + "']}"),
                    items(MB, "00"),
                    EXPANDS);
            refused(
                    format,
                    "{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}",
                    "7f".repeat(MB),
                    "more than 150000 digits");
        } else {
            refused(
                    format,
                    array("[" + repeat(300, i -> "{'type':'fixed','size':0,'name':'F" + i + "'}") + "]"),
                    items(MB, "00"),
                    EXPANDS);
            refused(format, array("{'type':'map','values':'int'}"), items(MB, "00"), EXPANDS);
        }
    }

    private static void refusedJson() {
        String twins = "[{'type':'record','name':'A','fields':[{'name':'x','type':['null','A',"
                + "{'type':'record','name':'B','fields':[{'name':'x','type':['null','A','B']}]}]}]},'B']";
        String padded = array(record("{'name':'a','type':'string','default':'" + "x".repeat(5000) + "'}"));
        refusedJson(array("'int'"), "[".repeat(MB), "nested more than 1000 levels");
        refusedJson(array("'int'"), "[" + "[[[[[[[[]]]]]]]],".repeat(MB / 17) + "1]", "expected int");
        refusedJson(array("'int'"), "[" + "{'':{'':{'':{'':1}}}},".repeat(MB / 22) + "1]", "expected int");
        refusedJson("'double'", "9".repeat(MB), "not valid JSON");
        refusedJson(padded, "[" + "{},".repeat(MB / 3) + "{}]", EXPANDS);
        refusedJson(twins, "{'x':".repeat(200) + "1" + "}".repeat(200), EXPANDS);
    }

    private static void refusedSchemas() {
        refused(
                "struct",
                "{'type':'array','items':".repeat(900) + "'int'" + "}".repeat(900),
                "00",
                "nested more than 200 levels");
        String chain = repeat(
                20_000,
                i -> "{'type':'record','name':'T" + i + "','fields':[{'name':'a','type':'"
                        + (i == 19_999 ? "int" : "T" + (i + 1)) + "'}]}");
        refused("struct", "[" + chain + "]", "00", "nested more than 200 levels");
    }

    private static void refusedJson(String schema, String text, String reason) {
        assertThatThrownBy(() -> InlineRegistry.converter(json(schema), "json").fromConnectData("t", null, json(text)))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(reason);
    }

    private static void refused(String format, String schema, String bodyHex, String reason) {
        assertThatThrownBy(() -> read(format, schema, bodyHex))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(reason);
    }

    private static Object read(String format, String schema, String bodyHex) {
        return InlineRegistry.converter(json(schema), format)
                .toConnectData("t", message(1, bodyHex))
                .value();
    }

    private static String array(String items) {
        return "{'type':'array','items':" + items + "}";
    }

    private static String items(int count, String itemHex) {
        BinaryWriter out = new BinaryWriter();
        out.writeLong(count);
        return HexFormat.of().formatHex(out.toByteArray()) + itemHex.repeat(count) + "00";
    }

    private static String repeat(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(","));
    }
}
