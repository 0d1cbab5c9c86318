package dev.landfall.bench;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.converter.LandfallAvroConverter;
import dev.landfall.testing.Downloads;
import dev.landfall.testing.Sandbox;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.Map;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.storage.Converter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Our converter beside Apicurio's, on the same orders and the same registry. */
@State(Scope.Thread)
public class ConverterBenchmark {
    private static final int RECORDS = 4096;
    private static final String TOPIC = "micro";

    @Param({"landfall", "apicurio"})
    public String with;

    private final byte[][] messages = new byte[RECORDS][];
    private final SchemaAndValue[] values = new SchemaAndValue[RECORDS];
    private Converter converter;
    private int next;

    @Setup
    public void prepare() throws Exception {
        String url = System.getProperty("bench.registry");
        int schemaId = Integer.getInteger("bench.schema.id");
        converter = with.equals("landfall") ? new LandfallAvroConverter() : apicurio();
        converter.configure(
                Map.of(
                        "schema.registry.url", url,
                        "apicurio.registry.url", System.getProperty("bench.registry.native"),
                        "apicurio.registry.auto-register", "true",
                        "apicurio.registry.as-confluent", "true",
                        "apicurio.registry.use-id", "contentId",
                        "apicurio.registry.headers.enabled", "false"),
                false);
        Orders orders = new Orders();
        BinaryWriter out = new BinaryWriter();
        for (int id = 0; id < RECORDS; id++) {
            orders.write(id, Orders.framed(schemaId, out));
            messages[id] = out.toByteArray();
            values[id] = converter.toConnectData(TOPIC, messages[id]);
        }
    }

    private static Converter apicurio() throws ReflectiveOperationException {
        URL[] jars = Arrays.stream(
                        Downloads.folder("apicurio-converter").toFile().listFiles())
                .map(File::toURI)
                .map(uri -> Sandbox.unchecked(uri::toURL))
                .toArray(URL[]::new);
        ClassLoader loader = new URLClassLoader(jars, ConverterBenchmark.class.getClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        return (Converter) loader.loadClass("io.apicurio.registry.utils.converter.AvroConverter")
                .getConstructor()
                .newInstance();
    }

    @Benchmark
    public Object avroToStruct() {
        return converter.toConnectData(TOPIC, messages[next++ & (RECORDS - 1)]);
    }

    @Benchmark
    public byte[] structToAvro() {
        SchemaAndValue value = values[next++ & (RECORDS - 1)];
        return converter.fromConnectData("out", value.schema(), value.value());
    }
}
