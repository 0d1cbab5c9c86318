package dev.landfall.sink;

import dev.landfall.avro.connect.RawAvro;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.json.JsonConverter;

/** Short ways to make Connect data, and to query files. JSON in tests is written with single quotes. */
public final class Data {
    public static final GenericData MODEL = new GenericData();

    private static final JsonConverter WITH_SCHEMAS = converter(true);
    private static final JsonConverter SCHEMALESS = converter(false);
    private static final Map<String, org.apache.kafka.connect.data.Schema> RAW_SCHEMAS = new ConcurrentHashMap<>();
    private static Connection duckDb;

    private Data() {}

    private static JsonConverter converter(boolean schemas) {
        JsonConverter converter = new JsonConverter();
        converter.configure(Map.of("schemas.enable", schemas, "replace.null.with.default", false), false);
        return converter;
    }

    public static String quotes(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    public static SchemaAndValue schemaless(String json) {
        return SCHEMALESS.toConnectData("t", quotes(json).getBytes(StandardCharsets.UTF_8));
    }

    public static SchemaAndValue withSchema(String json) {
        return WITH_SCHEMAS.toConnectData("t", json.getBytes(StandardCharsets.UTF_8));
    }

    public static SchemaAndValue text(String text) {
        return new SchemaAndValue(org.apache.kafka.connect.data.Schema.OPTIONAL_STRING_SCHEMA, text);
    }

    public static SchemaAndValue struct(org.apache.kafka.connect.data.Schema schema, Object... values) {
        Struct struct = new Struct(schema);
        for (int i = 0; i < values.length; i++) {
            struct.put(schema.fields().get(i), values[i]);
        }
        return new SchemaAndValue(schema, struct);
    }

    public static SchemaAndValue bytes(String utf8) {
        return new SchemaAndValue(
                org.apache.kafka.connect.data.Schema.OPTIONAL_BYTES_SCHEMA, utf8.getBytes(StandardCharsets.UTF_8));
    }

    /**
     * A struct of names and values, whose optional fields take their types from the values, as in Debezium's flattened
     * MongoDB. A null is a string. A value may bring its own schema.
     */
    public static SchemaAndValue fields(Object... namesAndValues) {
        SchemaBuilder schema = SchemaBuilder.struct().optional();
        Object[] values = new Object[namesAndValues.length / 2];
        for (int i = 0; i < values.length; i++) {
            Object value = namesAndValues[2 * i + 1];
            SchemaAndValue typed =
                    value instanceof SchemaAndValue given ? given : new SchemaAndValue(typeOf(value), value);
            schema.field((String) namesAndValues[2 * i], typed.schema());
            values[i] = typed.value();
        }
        return struct(schema.build(), values);
    }

    private static org.apache.kafka.connect.data.Schema typeOf(Object value) {
        if (value instanceof Date) {
            return Timestamp.builder().optional().build();
        }
        return SchemaBuilder.type(ConnectSchema.schemaType(value == null ? String.class : value.getClass()))
                .optional()
                .build();
    }

    public static Schema avroSchema(String json) {
        return new Schema.Parser().parse(quotes(json));
    }

    /** An undecoded Avro record of one field, {@code v}. */
    public static SchemaAndValue column(String type, Object value) {
        Schema schema = avroSchema("{'type':'record','name':'R','fields':[{'name':'v','type':" + type + "}]}");
        GenericData.Record record = new GenericData.Record(schema);
        record.put(0, value);
        return raw(schema, encode(schema, record));
    }

    public static SchemaAndValue raw(Schema schema, byte[] body) {
        return new SchemaAndValue(
                RAW_SCHEMAS.computeIfAbsent(schema.toString(), unused -> RawAvro.connectSchema(schema)), body);
    }

    public static byte[] encode(Schema schema, Object datum) {
        try {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
            new GenericDatumWriter<>(schema, MODEL).write(datum, encoder);
            return bytes.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static ByteBuffer unscaled(String decimal) {
        return ByteBuffer.wrap(new BigDecimal(decimal).unscaledValue().toByteArray());
    }

    /** Runs a query in DuckDB, and gives each row's values as text. */
    public static synchronized List<List<String>> query(String sql) {
        try {
            if (duckDb == null) {
                Properties settings = new Properties();
                settings.putAll(Map.of("autoinstall_known_extensions", "false", "threads", "1"));
                duckDb = DriverManager.getConnection("jdbc:duckdb:", settings);
            }
            try (Statement statement = duckDb.createStatement();
                    ResultSet result = statement.executeQuery(sql)) {
                List<List<String>> rows = new ArrayList<>();
                while (result.next()) {
                    List<String> row = new ArrayList<>();
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        row.add(result.getString(i));
                    }
                    rows.add(row);
                }
                return rows;
            }
        } catch (SQLException e) {
            throw new AssertionError(e.getMessage() + " in " + sql, e);
        }
    }
}
