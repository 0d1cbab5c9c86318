package dev.landfall.converter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.avro.connect.ConversionOptions;
import dev.landfall.avro.connect.read.AvroToConnect;
import dev.landfall.avro.connect.write.ConnectToAvro;
import dev.landfall.avro.connect.write.LosslessAvro;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;

/** Apache Avro's own reader and writer are the judge. jqwik prints the seed. */
class AvroAgreementTest {
    private static final String SEED = "20240229";

    private static byte[] encode(Schema schema, Object value, boolean sizedBlocks) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        EncoderFactory factory = EncoderFactory.get();
        Encoder encoder = sizedBlocks ? factory.blockingBinaryEncoder(bytes, null) : factory.binaryEncoder(bytes, null);
        new GenericDatumWriter<>(schema).write(value, encoder);
        encoder.flush();
        return bytes.toByteArray();
    }

    private static Object decode(Schema schema, BinaryWriter written) throws IOException {
        Schema parsed = new Schema.Parser().parse(schema.toString());
        return new GenericDatumReader<>(parsed)
                .read(null, DecoderFactory.get().binaryDecoder(written.toByteArray(), null));
    }

    @Property(tries = 1000, seed = SEED, shrinking = ShrinkingMode.OFF)
    void connectDataHoldsWhatAvroWroteAndAvroReadsItBack(
            @ForAll long seed, @ForAll boolean enhanced, @ForAll boolean sizedBlocks) throws IOException {
        RandomAvro random = new RandomAvro(seed);
        Schema schema = random.type(4);
        Object value = random.value(schema, 0);
        byte[] body = encode(schema, value, sizedBlocks);
        ConversionOptions mapping = new ConversionOptions(true, enhanced, false, false, true, false, true);

        SchemaAndValue read =
                new AvroToConnect(schema, 3, mapping).read(new BinaryReader().reset(body, 0, body.length));
        ConnectSchema.validateValue(read.schema(), read.value());
        assertThat(plain(read.schema(), read.value())).isEqualTo(plain(null, value));

        ConnectToAvro writer = new ConnectToAvro(read.schema(), mapping);
        BinaryWriter out = new BinaryWriter();
        writer.write(read.value(), out);
        assertThat(plain(null, decode(writer.avroSchema(), out))).isEqualTo(plain(null, value));

        LosslessAvro lossless = LosslessAvro.of(read.schema());
        out.truncate(0);
        lossless.write(read.value(), out);
        assertThat(plain(null, decode(lossless.avroSchema(), out))).isEqualTo(plain(null, value));
    }

    @Property(tries = 500, seed = SEED, shrinking = ShrinkingMode.OFF)
    void everyPayloadFormatWritesBackTheBytesThatAvroWrote(@ForAll long seed) throws IOException {
        RandomAvro random = new RandomAvro(seed);
        Schema schema = random.record(4);
        byte[] message = Messages.message(1, encode(schema, random.value(schema, 0), false));

        for (String format : List.of("struct", "json", "avro")) {
            try (var converter = InlineRegistry.converter(schema.toString(), format)) {
                SchemaAndValue read = converter.toConnectData("t", message);
                assertThat(converter.fromConnectData("t", read.schema(), read.value()))
                        .as(format)
                        .isEqualTo(message);
            }
        }
    }

    /** A Connect value with its schema, or an Avro value with none, as lists, maps and Avro's primitives. */
    private static Object plain(org.apache.kafka.connect.data.Schema schema, Object value) {
        List<Object> parts = new ArrayList<>();
        if (value instanceof Struct struct) {
            schema.fields().forEach(field -> parts.add(plain(field.schema(), struct.get(field))));
            return schema.name().endsWith(".Union")
                    ? parts.stream().filter(part -> part != null).findFirst().orElseThrow()
                    : parts;
        } else if (value instanceof GenericRecord record) {
            record.getSchema().getFields().forEach(field -> parts.add(plain(null, record.get(field.pos()))));
            return parts;
        } else if (value instanceof List<?> list) {
            list.forEach(item -> parts.add(plain(schema == null ? null : schema.valueSchema(), item)));
            return parts;
        } else if (value instanceof Map<?, ?> map) {
            Map<String, Object> entries = new HashMap<>();
            map.forEach((key, item) ->
                    entries.put(key.toString(), plain(schema == null ? null : schema.valueSchema(), item)));
            return entries;
        } else if (value instanceof Date date) {
            if (schema.name().endsWith("Timestamp")) {
                return date.getTime();
            }
            return (int) (schema.name().endsWith("Date") ? date.getTime() / 86_400_000 : date.getTime());
        } else if (value instanceof BigDecimal decimal) {
            assertThat(String.valueOf(decimal.scale()))
                    .isEqualTo(schema.parameters().get("scale"));
            return ByteBuffer.wrap(decimal.unscaledValue().toByteArray());
        } else if (value instanceof GenericFixed fixed) {
            return ByteBuffer.wrap(fixed.bytes());
        }
        return value instanceof CharSequence || value instanceof GenericEnumSymbol ? value.toString() : value;
    }
}
