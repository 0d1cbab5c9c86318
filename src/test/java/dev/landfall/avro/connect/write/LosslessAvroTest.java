package dev.landfall.avro.connect.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.avro.connect.AnnotationKeys;
import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.junit.jupiter.api.Test;

class LosslessAvroTest {
    /** What Apache Avro reads, given only the schema's text. */
    private static String readBack(Schema schema, Object value) throws IOException {
        LosslessAvro lossless = LosslessAvro.of(schema);
        BinaryWriter out = new BinaryWriter();
        lossless.write(value, out);
        var parsed =
                new org.apache.avro.Schema.Parser().parse(lossless.avroSchema().toString());
        return String.valueOf(new GenericDatumReader<>(parsed)
                .read(null, DecoderFactory.get().binaryDecoder(out.toByteArray(), null)));
    }

    @Test
    void keepsIllegalNamesInAProperty() throws IOException {
        List<String> names = List.of("unit-price", "unit_price", "2nd", "\u00e9", "", "ID", "id");
        List<Field> fields = names.stream()
                .map(name -> new Field(name, names.indexOf(name), Schema.OPTIONAL_INT8_SCHEMA))
                .toList();
        Schema schema =
                new ConnectSchema(Schema.Type.STRUCT, false, null, "my-db..int", null, null, null, fields, null, null);

        assertThat(LosslessAvro.of(schema).avroSchema().getFields())
                .extracting(
                        field -> field.getProp("landfall.name") == null ? field.name() : field.getProp("landfall.name"))
                .isEqualTo(names);
        assertThat(readBack(schema, new Struct(schema).put("unit-price", (byte) 3)))
                .startsWith("{\"unit_price_2\": 3, \"unit_price\": null");
    }

    @Test
    void separatesTypesThatShareAName() throws IOException {
        Schema first = SchemaBuilder.struct()
                .name("In")
                .field("x", Schema.INT32_SCHEMA)
                .build();
        Schema second = SchemaBuilder.struct()
                .name("In")
                .field("x", Schema.STRING_SCHEMA)
                .build();
        Schema schema = SchemaBuilder.struct()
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
                .put("b", new Struct(second).put("x", "y"))
                .put("c", Map.of(1, "x"))
                .put("d", Map.of(2L, true));

        assertThat(readBack(schema, value))
                .isEqualTo("{\"a\": {\"x\": 1}, \"b\": {\"x\": \"y\"}, \"c\": [{\"key\": 1, \"value\": \"x\"}],"
                        + " \"d\": [{\"key\": 2, \"value\": true}]}");
    }

    @Test
    void makesAUnionOnlyOfBranchesThatCanFormOne() throws IOException {
        Schema colour = SchemaBuilder.string()
                .optional()
                .parameter(AnnotationKeys.ENUM, "Colour")
                .parameter(AnnotationKeys.ENUM + ".RED", "RED")
                .build();
        Schema legal = union(Schema.OPTIONAL_STRING_SCHEMA, colour);
        Schema illegal = union(Schema.OPTIONAL_INT8_SCHEMA, Schema.OPTIONAL_INT32_SCHEMA);

        assertThat(readBack(legal, new Struct(legal).put("b", "RED"))).isEqualTo("RED");
        assertThat(readBack(illegal, new Struct(illegal).put("b", 7))).isEqualTo("{\"a\": null, \"b\": 7}");
    }

    private static Schema union(Schema a, Schema b) {
        return SchemaBuilder.struct()
                .name(AnnotationKeys.UNION)
                .field("a", a)
                .field("b", b)
                .build();
    }

    @Test
    void keepsNullsAndFillsRequiredDefaults() throws IOException {
        Schema schema = SchemaBuilder.struct()
                .field(
                        "tier",
                        SchemaBuilder.string().optional().defaultValue("basic").build())
                .field("n", SchemaBuilder.int32().defaultValue(7).build())
                .field("part", Schema.BYTES_SCHEMA)
                .field("late", Time.SCHEMA)
                .build();
        Struct value = new Struct(schema)
                .put("part", ByteBuffer.wrap(new byte[] {'a', 'b', 'c'}, 1, 1))
                .put("late", new Date(90_000_000));

        assertThat(readBack(schema, value))
                .isEqualTo("{\"tier\": null, \"n\": 7, \"part\": \"b\", \"late\": 90000000}");
    }

    @Test
    void rescalesADecimalOnlyIfExact() {
        LosslessAvro prices =
                LosslessAvro.of(SchemaBuilder.array(Decimal.schema(2)).build());
        BinaryWriter out = new BinaryWriter();
        prices.write(List.of(new BigDecimal("1.2")), out);

        assertThat(out.toByteArray()).containsExactly(2, 2, 120, 0);
        assertThatThrownBy(() -> prices.write(List.of(new BigDecimal("1.234")), out))
                .hasMessage("$[0]: \"1.234\" would have to be rounded to scale 2");
        assertThatThrownBy(() -> prices.write(List.of(1.2), out))
                .hasMessage("$[0]: the schema calls for a java.math.BigDecimal, but the value is a java.lang.Double");
    }

    @Test
    void followsRecursionWithinBounds() throws IOException {
        SchemaBuilder node = SchemaBuilder.struct().optional();
        node.field("next", node);
        Struct loop = new Struct(node);

        assertThat(readBack(node, new Struct(node).put("next", loop))).isEqualTo("{\"next\": {\"next\": null}}");
        loop.put("next", loop);
        assertThatThrownBy(() -> readBack(node, loop))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining("nested more than 1000 levels");
    }

    @Test
    void refusesASchemaPastTheNestingLimit() {
        Schema schema = Schema.INT32_SCHEMA;
        for (int i = 0; i < 20_000; i++) {
            schema = SchemaBuilder.struct().field("in", schema).build();
        }
        Schema deep = schema;

        assertThatThrownBy(() -> LosslessAvro.of(deep)).hasMessage("the schema is nested more than 200 levels deep");
    }
}
