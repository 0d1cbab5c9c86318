package dev.landfall.converter;

import static dev.landfall.converter.Messages.json;
import static dev.landfall.converter.Messages.message;
import static dev.landfall.converter.Messages.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.landfall.avro.connect.RawAvro;
import dev.landfall.registry.catalog.SchemaCatalog;
import dev.landfall.registry.catalog.SchemaCreator;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The converter on a catalog, and the cases for which the vectors allow more than one answer. */
class LandfallAvroConverterTest {
    private static final String ONE_INT = record("{'name':'a','type':'int'}");

    @TempDir
    Path catalog;

    private Map<String, String> settings() {
        return Map.of("schema.catalog.url", catalog.toString());
    }

    private LandfallAvroConverter converter(String... more) {
        return Messages.converter(settings(), more);
    }

    private int create(String schema) {
        return new SchemaCreator(SchemaCatalog.open(settings()).registry("standalone")).create(schema, null, "t-value");
    }

    @Test
    void servesAFileDroppedInByHandWithoutARestartOrAWrite() throws IOException {
        var converter = converter();
        Path folder = Files.createDirectory(catalog.resolve("standalone"));
        assertThatThrownBy(() -> converter.toConnectData("t", message(7, "02")))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("there is no file " + folder.resolve("7.avsc"));
        Files.writeString(folder.resolve("7.avsc"), ONE_INT);

        await().ignoreException(DataException.class)
                .untilAsserted(() -> assertThat(
                                converter.toConnectData("t", message(7, "02")).value())
                        .hasToString("Struct{a=1}"));
        assertThat(catalog.toFile().list()).containsExactly("standalone");
        assertThat(folder.toFile().list()).containsExactly("7.avsc");
    }

    @ParameterizedTest
    @CsvSource({
        "7b2261223a317d, probably JSON",
        "efbbbf0a5b315d, probably JSON",
        "'', it is empty",
        "00000001, too short",
        "4f626a0104, Avro container file",
        "0203ff, Avro without a prefix",
        "00ffffffff00, another registry's ID",
        "000000000102086d6f7265, 5 bytes are left over",
        "0000000001, '$.a: the data ends in the middle'"
    })
    void saysWhatABadMessageProbablyIs(String hex, String guess) {
        create(ONE_INT);

        assertThatThrownBy(
                        () -> converter().toConnectData("orders", HexFormat.of().parseHex(hex)))
                .isInstanceOf(DataException.class)
                .hasMessageStartingWith("Cannot read the value of a record on topic orders: ")
                .hasMessageContaining(guess);
    }

    @Test
    void namesAPlainTextKeyWithoutQuotingIt() {
        var keys = new LandfallAvroConverter();
        keys.configure(settings(), true);

        assertThatThrownBy(() -> keys.toConnectData("users", "user-7".getBytes(StandardCharsets.UTF_8)))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("the key", "topic users", "plain text")
                .hasMessageNotContaining("user-7");
    }

    @Test
    void branchesThatShareAShortNameGetTheirFullNames() {
        create(json(
                "[{'type':'record','name':'v1.Item','fields':[]},{'type':'fixed','name':'v2.Item','size':1},'int']"));

        assertThat(converter().toConnectData("t", message(1, "00")).schema().fields())
                .extracting(Field::name)
                .containsExactly("v1.Item", "v2.Item", "int");
    }

    @Test
    void typesThatShareANameReadBackAsTheyWereWritten() {
        Schema first = SchemaBuilder.struct()
                .name("In")
                .field("x", Schema.INT32_SCHEMA)
                .build();
        Schema second = SchemaBuilder.struct()
                .name("In")
                .field("y", Schema.STRING_SCHEMA)
                .build();
        Schema schema = SchemaBuilder.struct()
                .version(1)
                .field("a", first)
                .field("b", second)
                .field(
                        "c",
                        SchemaBuilder.map(Schema.INT32_SCHEMA, Schema.STRING_SCHEMA)
                                .build())
                .field(
                        "d",
                        SchemaBuilder.map(Schema.INT64_SCHEMA, Schema.BOOLEAN_SCHEMA)
                                .build())
                .build();
        Struct value = new Struct(schema)
                .put("a", new Struct(first).put("x", 1))
                .put("b", new Struct(second).put("y", "y"))
                .put("c", Map.of(1, "a"))
                .put("d", Map.of(2L, true));

        assertThat(converter().toConnectData("t", converter().fromConnectData("t", schema, value)))
                .isEqualTo(new SchemaAndValue(schema, value));
    }

    @Test
    void theLatestVersionMayLackOnlyAFieldThatIsNull() {
        create(ONE_INT);
        Schema schema = SchemaBuilder.struct()
                .name("R")
                .field("extra", Schema.OPTIONAL_STRING_SCHEMA)
                .field("a", Schema.INT32_SCHEMA)
                .build();
        var converter = converter("auto.register.schemas", "false", "use.latest.version", "true");
        Struct value = new Struct(schema).put("a", 1);

        assertThat(converter.fromConnectData("t", schema, value)).isEqualTo(message(1, "02"));
        assertThatThrownBy(() -> converter.fromConnectData("t", schema, value.put("extra", "x")))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("$.extra: the schema to write with has no such field");
    }

    @Test
    void theLatestVersionIsTheReadersSchemaUntilItsTimeIsUp() {
        create(ONE_INT);
        var forEver = converter("use.latest.version", "true", "payload.format", "json");
        var forNoTime = converter("use.latest.version", "true", "payload.format", "json", "latest.cache.ttl.sec", "0");
        forEver.toConnectData("t", message(1, "02"));
        forNoTime.toConnectData("t", message(1, "02"));
        create(record("{'name':'note','type':'string','default':'none'},{'name':'b','aliases':['a'],'type':'long'}"));

        assertThat(forEver.toConnectData("t", message(1, "02")).value()).isEqualTo(json("{'a':1}"));
        assertThat(forNoTime.toConnectData("t", message(1, "02")).value()).isEqualTo(json("{'note':'none','b':1}"));
    }

    @Test
    void aMessageReadAsTheLatestVersionKeepsItsOwnVersionNumber() {
        create(ONE_INT);
        create(record("{'name':'a','type':'int'},{'name':'b','type':'int','default':5}"));
        var converter = converter("use.latest.version", "true");
        SchemaAndValue old = converter.toConnectData("t", message(1, "02"));

        assertThat(old.value()).hasToString("Struct{a=1,b=5}");
        assertThat(old.schema().version()).isEqualTo(1);
        assertThat(converter.toConnectData("t", message(2, "0204")).schema().version())
                .isEqualTo(2);
    }

    /** The sink reads the scale from this text. */
    @Test
    void aScaleSpeltAsAFractionIsPassedOnWhole() {
        String decimal = json("{'type':'bytes','logicalType':'decimal','precision':%s,'scale':%s}");
        var converter = InlineRegistry.converter(decimal.formatted("9.0", "2.0"), "avro");

        assertThat(RawAvro.avroSchemaText(
                        converter.toConnectData("t", message(1, "01")).schema()))
                .isEqualTo(decimal.formatted(9, 2));
    }

    @Test
    void anIncompatibleSchemaIsABadRecord() {
        create(ONE_INT);

        assertThatThrownBy(() -> converter().fromConnectData("t", Schema.STRING_SCHEMA, "x"))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("not BACKWARD compatible with version 1 of the subject t-value");
    }

    @Test
    void everyTopicGetsTheSameSchemaInstanceAndMapsKeepTheirOrder() {
        create(json("{'type':'map','values':'null'}"));
        var converter = converter();
        SchemaAndValue read = converter.toConnectData("a", message(1, "04027a026100"));

        assertThat(converter.toConnectData("b", message(1, "00")).schema()).isSameAs(read.schema());
        assertThat(read.value()).hasToString("{z=null, a=null}");
        assertThatThrownBy(() -> converter.toConnectData("a", message(1, "040261026100")))
                .hasMessageContaining("has this key twice");
    }

    @Test
    void aRawBodyIsReadUncheckedAndWrittenChecked() {
        create(ONE_INT);
        var raw = converter("payload.format", "avro");
        SchemaAndValue read = raw.toConnectData("t", message(1, "0202"));

        assertThat(read.value()).isEqualTo(new byte[] {2, 2});
        assertThat(RawAvro.avroSchemaText(read.schema())).isEqualTo(ONE_INT);
        assertThat(raw.fromConnectData("out", read.schema(), new byte[] {2})).isEqualTo(message(1, "02"));
        assertThatThrownBy(() -> raw.fromConnectData("out", read.schema(), read.value()))
                .hasMessageContaining("left over");
        assertThatThrownBy(() -> raw.fromConnectData("out", Schema.BYTES_SCHEMA, read.value()))
                .hasMessageContaining("set payload.format=struct");
    }

    @Test
    void plainClientsSendAndReadJson() {
        create(ONE_INT);
        try (var serializer = new LandfallJsonSerializer();
                var deserializer = new LandfallJsonDeserializer()) {
            serializer.configure(Map.of("schema.catalog.url", catalog.toString(), "use.latest.version", true), false);
            deserializer.configure(settings(), false);

            assertThat(deserializer.deserialize("t", serializer.serialize("t", "{ \"a\": 1 }")))
                    .isEqualTo("{\"a\":1}");
            assertThat(deserializer.deserialize("t", serializer.serialize("t", null)))
                    .isNull();
            assertThatThrownBy(() -> serializer.serialize("t", "{}"))
                    .isInstanceOf(SerializationException.class)
                    .hasMessageEndingWith("$.a: the field is missing, and has no default");
        }
    }

    @Test
    void jsonMayBeASchemalessMapButNeedsASchemaToWriteWith() {
        create(ONE_INT);

        assertThat(converter("payload.format", "json", "use.schema.id", "1")
                        .fromConnectData("t", null, Map.of("a", 1L)))
                .isEqualTo(message(1, "02"));
        assertThatThrownBy(() -> converter("payload.format", "json").fromConnectData("t", null, "{}"))
                .isInstanceOf(Error.class)
                .hasMessageContaining("set use.schema.id");
    }

    @Test
    void countsInJmxAndLeavesNoBeanBehind() throws Exception {
        create(ONE_INT);
        MBeanServer jmx = ManagementFactory.getPlatformMBeanServer();
        var closed = converter();
        ObjectName name = newestBean(jmx);
        for (int i = 0; i < 3; i++) {
            closed.toConnectData("t", message(1, "02"));
        }
        assertThatThrownBy(() -> closed.toConnectData("t", message(2, "02"))).hasMessageContaining("ID 2 is unknown");

        assertThat(jmx.getAttributes(name, new String[] {"CacheHits", "CacheMisses", "RegistryErrors"}))
                .hasToString("[CacheHits = 2, CacheMisses = 2, RegistryErrors = 1]");
        closed.close();
        assertThat(jmx.isRegistered(name)).isFalse();

        converter();
        ObjectName neverClosed = newestBean(jmx);
        await().until(() -> {
            System.gc();
            converter().close();
            return !jmx.isRegistered(neverClosed);
        });
    }

    private static ObjectName newestBean(MBeanServer jmx) throws Exception {
        Set<ObjectName> names = jmx.queryNames(new ObjectName("dev.landfall:type=converter,*"), null);
        return names.stream()
                .max((a, b) -> Integer.parseInt(a.getKeyProperty("id")) - Integer.parseInt(b.getKeyProperty("id")))
                .orElseThrow();
    }

    @Test
    void everySecretIsAPassword() {
        assertThat(new LandfallAvroConverter().config().configKeys().values())
                .filteredOn(
                        key -> key.name.matches(".*(password|secret|token|user\\.info|jaas\\.config|keystore\\.key)"))
                .hasSizeGreaterThan(7)
                .allMatch(key -> key.type == ConfigDef.Type.PASSWORD);
    }
}
