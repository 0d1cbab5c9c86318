package dev.landfall.e2e;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.testing.AvroMessages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;

/** Seeded records with a column for each row of the type table, and how each value must land, by the JDK's reckoning. */
final class EveryType {
    /** This record holds 9 MB that do not compress, so that its file is uploaded in parts. */
    static final long LARGE_RECORD = 4321;

    /**
     * @param dfm type, length, precision and scale
     * @param duckType what DuckDB makes of the Parquet column
     * @param text the value in CSV
     * @param stored the value as AvroParquetReader gives it
     */
    record Column(
            String name,
            String avro,
            String dfm,
            String duckType,
            Function<Random, Object> make,
            Function<Object, String> text,
            UnaryOperator<Object> stored) {
        Column storedAs(UnaryOperator<Object> form) {
            return new Column(name, avro, dfm, duckType, make, text, form);
        }

        Column storedAsText() {
            return storedAs(text::apply);
        }

        Column nullable() {
            return new Column(
                    name,
                    "['null'," + avro + "]",
                    dfm,
                    duckType,
                    random -> random.nextInt(8) == 0 ? null : make.apply(random),
                    text,
                    stored);
        }
    }

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String STRING = "STRING 0 0 0";
    private static final String CLOB = "CLOB 0 0 0";
    private static final String[] WORDS = {
        "", "plain", "a,b", "\"quoted\"", "two\nlines", "cr\r\n", "back\\slash", " é ", "日本語", "😀", "NULL", "\t"
    };
    private static final double[] ODD_NUMBERS = {
        Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0, 1e-7, 1e23
    };
    private static final String POINT =
            "{'type':'record','name':'Point','fields':[{'name':'x','type':'int'},{'name':'label','type':['null','string']}]}";
    private static final String NODE =
            "{'type':'record','name':'Node','fields':[{'name':'n','type':'int'},{'name':'next','type':['null','Node']}]}";
    private static final String EMPTY = "{'type':'record','name':'Empty','fields':[]}";
    private static final String SUIT = "{'type':'enum','name':'Suit','symbols':['HEARTS','SPADES']}";
    private static final String HASH = "{'type':'fixed','name':'Hash','size':4}";
    private static final String VARIABLE =
            "{'type':'record','name':'VariableScaleDecimal','namespace':'io.debezium.data',"
                    + "'connect.name':'io.debezium.data.VariableScaleDecimal','fields':[{'name':'scale','type':'int'},{'name':'value','type':'bytes'}]}";

    static final List<Column> COLUMNS = Stream.of(numbers(), texts(), times(), nested())
            .flatMap(List::stream)
            .toList();
    static final Schema KEY = schema("{'type':'record','name':'Key','fields':[{'name':'id','type':'long'}]}");
    static final Schema VALUE = schema(COLUMNS.stream()
            .map(column -> "{'name':'" + column.name() + "','type':" + column.avro() + "}")
            .collect(Collectors.joining(",", "{'type':'record','name':'EveryType','fields':[", "]}")));

    private EveryType() {}

    static GenericRecord record(long seed, long id) {
        Random random = new Random(new SplittableRandom(seed + id).nextLong());
        GenericRecord record = AvroMessages.record(
                VALUE,
                COLUMNS.stream().map(column -> column.make().apply(random)).toArray());
        record.put("id", id);
        if (id == LARGE_RECORD) {
            record.put("c_bytes", ByteBuffer.wrap(bytes(random, 9_000_000)));
        }
        return record;
    }

    private static List<Column> numbers() {
        Schema variable = schema(VARIABLE);
        return List.of(
                plain("id", "'long'", "INT8 19 0 0", "BIGINT", random -> 0L),
                plain("c_boolean", "'boolean'", "BOOLEAN 1 0 0", "BOOLEAN", Random::nextBoolean)
                        .nullable(),
                plain(
                        "c_int8",
                        "{'type':'int','connect.type':'int8'}",
                        "INT1 3 0 0",
                        "TINYINT",
                        random -> random.nextInt(-128, 128)),
                plain(
                        "c_int16",
                        "{'type':'int','connect.type':'int16'}",
                        "INT2 5 0 0",
                        "SMALLINT",
                        random -> random.nextInt(-32768, 32768)),
                plain("c_int32", "'int'", "INT4 10 0 0", "INTEGER", Random::nextInt)
                        .nullable(),
                plain("c_int64", "'long'", "INT8 19 0 0", "BIGINT", Random::nextLong),
                plain("c_float", "'float'", "REAL4 7 0 0", "FLOAT", random -> (float) real(random)),
                plain("c_double", "'double'", "REAL8 14 0 0", "DOUBLE", EveryType::real)
                        .nullable(),
                decimal("c_money", 12, 2, 39, "NUMERIC 0 12 2", "DECIMAL(12,2)").nullable(),
                decimal("c_unsized", 64, 10, 120, "NUMERIC 0 38 10", "DECIMAL(38,10)"),
                decimal("c_huge", 50, 5, 160, STRING, "VARCHAR").storedAsText(),
                column(
                                "c_variable",
                                VARIABLE,
                                STRING,
                                "VARCHAR",
                                random -> AvroMessages.record(variable, random.nextInt(12), unscaled(random, 70)),
                                value -> digits(((GenericRecord) value).get(1), (int) ((GenericRecord) value).get(0)))
                        .storedAsText(),
                plain("c_interval", named("long", "time.MicroDuration"), "INT8 19 0 0", "BIGINT", Random::nextLong));
    }

    private static List<Column> texts() {
        Schema suit = schema(SUIT);
        Schema hash = schema(HASH);
        HexFormat hex = HexFormat.of().withUpperCase();
        return List.of(
                plain("c_string", "'string'", STRING, "VARCHAR", random -> word(random) + word(random))
                        .nullable(),
                plain(
                                "c_enum",
                                SUIT,
                                STRING,
                                "VARCHAR",
                                random -> new GenericData.EnumSymbol(
                                        suit, suit.getEnumSymbols().get(random.nextInt(2))))
                        .storedAsText(),
                plain(
                        "c_uuid",
                        logical("string", "uuid"),
                        STRING,
                        "VARCHAR",
                        random -> new UUID(random.nextLong(), random.nextLong()).toString()),
                plain(
                        "c_json",
                        named("string", "data.Json"),
                        STRING,
                        "VARCHAR",
                        random -> "{\"n\": " + random.nextInt(100) + "}"),
                column(
                                "c_bytes",
                                "'bytes'",
                                "BYTES 0 0 0",
                                "BLOB",
                                random -> ByteBuffer.wrap(bytes(random, random.nextInt(6))),
                                value -> hex.formatHex(((ByteBuffer) value).array()))
                        .nullable(),
                column(
                                "c_fixed",
                                HASH,
                                "BYTES 4 0 0",
                                "BLOB",
                                random -> new GenericData.Fixed(hash, bytes(random, 4)),
                                value -> hex.formatHex(((GenericFixed) value).bytes()))
                        .storedAs(value -> ByteBuffer.wrap(((GenericFixed) value).bytes())));
    }

    private static List<Column> times() {
        String zoned = "TIMESTAMP WITH TIME ZONE";
        return List.of(
                column(
                                "c_date",
                                logical("int", "date"),
                                "DATE 0 0 0",
                                "DATE",
                                random -> random.nextInt(-700_000, 2_900_000),
                                value -> LocalDate.ofEpochDay((int) value).toString())
                        .nullable(),
                time("c_time_ms", logical("int", "time-millis"), "TIME", 1_000_000),
                time("c_time_us", logical("long", "time-micros"), "TIME", 1000),
                time("c_time_ns", named("long", "time.NanoTime"), "TIME_NS", 1),
                timestamp("c_instant_ms", "timestamp-millis", zoned, 1_000_000).nullable(),
                timestamp("c_instant_us", "timestamp-micros", zoned, 1000),
                timestamp("c_instant_ns", "timestamp-nanos", "TIMESTAMPTZ_NS", 1),
                timestamp("c_local_ms", "local-timestamp-millis", "TIMESTAMP", 1_000_000),
                timestamp("c_local_us", "local-timestamp-micros", "TIMESTAMP", 1000),
                timestamp("c_local_ns", "local-timestamp-nanos", "TIMESTAMP_NS", 1));
    }

    private static List<Column> nested() {
        Schema point = schema(POINT);
        Schema node = schema(NODE);
        Schema empty = schema(EMPTY);
        return List.of(
                column(
                                "c_struct",
                                POINT,
                                CLOB,
                                "STRUCT(x INTEGER, \"label\" VARCHAR)",
                                random -> AvroMessages.record(
                                        point, random.nextInt(), random.nextBoolean() ? word(random) : null),
                                EveryType::json)
                        .nullable(),
                column(
                        "c_array",
                        "{'type':'array','items':['null','long']}",
                        CLOB,
                        "BIGINT[]",
                        random -> Stream.generate(() -> random.nextInt(4) == 0 ? null : (Long) random.nextLong(1000))
                                .limit(random.nextInt(4))
                                .toList(),
                        EveryType::json),
                column(
                        "c_map",
                        "{'type':'map','values':'int'}",
                        CLOB,
                        "MAP(VARCHAR, INTEGER)",
                        random -> random.nextBoolean() ? Map.of() : Map.of(word(random), random.nextInt(100)),
                        EveryType::json),
                column(
                                "c_union",
                                "['null','int','string']",
                                CLOB,
                                "STRUCT(member0 INTEGER, member1 VARCHAR)",
                                random -> Arrays.asList(null, random.nextInt(), word(random))
                                        .get(random.nextInt(3)),
                                EveryType::json)
                        .storedAs(value -> {
                            Map<String, Object> members = new HashMap<>();
                            members.put("member0", value instanceof Integer ? value : null);
                            members.put("member1", value instanceof String ? value : null);
                            return members;
                        }),
                column(
                                "c_recursive",
                                NODE,
                                CLOB,
                                "VARCHAR",
                                random -> AvroMessages.record(
                                        node,
                                        random.nextInt(9),
                                        random.nextBoolean() ? AvroMessages.record(node, 1, null) : null),
                                EveryType::json)
                        .storedAsText(),
                column("c_empty", EMPTY, CLOB, "VARCHAR", random -> AvroMessages.record(empty), EveryType::json)
                        .storedAsText());
    }

    /** A value as strings, lists and maps, which compare whatever Avro's classes and schema names were. */
    static Object comparable(Object value) {
        Map<String, Object> entries = new LinkedHashMap<>();
        if (value instanceof GenericRecord record) {
            record.getSchema()
                    .getFields()
                    .forEach(field -> entries.put(field.name(), comparable(record.get(field.pos()))));
            return entries;
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((key, item) -> entries.put(key.toString(), comparable(item)));
            return entries;
        } else if (value instanceof List<?> items) {
            return items.stream().map(EveryType::comparable).toList();
        }
        return value instanceof CharSequence ? value.toString() : value;
    }

    private static String json(Object value) {
        try {
            return JSON.writeValueAsString(comparable(value));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Column column(
            String name,
            String avro,
            String dfm,
            String duckType,
            Function<Random, Object> make,
            Function<Object, String> text) {
        return new Column(name, avro, dfm, duckType, make, text, value -> value);
    }

    private static Column plain(String name, String avro, String dfm, String duckType, Function<Random, Object> make) {
        return column(name, avro, dfm, duckType, make, Object::toString);
    }

    private static Column decimal(String name, int precision, int scale, int bits, String dfm, String duckType) {
        String avro = "{'type':'bytes','logicalType':'decimal','precision':" + precision + ",'scale':" + scale + "}";
        return column(name, avro, dfm, duckType, random -> unscaled(random, bits), value -> digits(value, scale));
    }

    private static Column time(String name, String avro, String duckType, long unitNanos) {
        DateTimeFormatter format = pattern("HH:mm:ss", unitNanos);
        long units = Duration.ofDays(1).toNanos() / unitNanos;
        return column(
                        name,
                        avro,
                        "TIME 0 0 0",
                        duckType,
                        random -> unitNanos > 1000
                                ? (Object) random.nextInt((int) units)
                                : (Object) random.nextLong(units),
                        value -> format.format(LocalTime.ofNanoOfDay(((Number) value).longValue() * unitNanos)))
                .storedAs(microsOrFiner(unitNanos));
    }

    private static Column timestamp(String name, String logicalType, String duckType, long unitNanos) {
        DateTimeFormatter format = pattern("uuuu-MM-dd HH:mm:ss", unitNanos);
        return column(
                        name,
                        logical("long", logicalType),
                        "DATETIME 0 0 0",
                        duckType,
                        random -> random.nextLong() / 2 / unitNanos,
                        value -> format.format(Instant.EPOCH
                                .plusNanos((long) value * unitNanos)
                                .atOffset(ZoneOffset.UTC)))
                .storedAs(microsOrFiner(unitNanos));
    }

    private static UnaryOperator<Object> microsOrFiner(long unitNanos) {
        return value -> ((Number) value).longValue() * Math.max(1, unitNanos / 1000);
    }

    private static DateTimeFormatter pattern(String seconds, long unitNanos) {
        return DateTimeFormatter.ofPattern(seconds + "." + "S".repeat(unitNanos == 1 ? 9 : 6), Locale.ROOT);
    }

    private static String logical(String type, String name) {
        return "{'type':'" + type + "','logicalType':'" + name + "'}";
    }

    private static String named(String type, String name) {
        return "{'type':'" + type + "','connect.name':'io.debezium." + name + "'}";
    }

    static Schema schema(String singleQuoted) {
        return new Schema.Parser().parse(singleQuoted.replace('\'', '"'));
    }

    private static ByteBuffer unscaled(Random random, int bits) {
        BigInteger size = new BigInteger(random.nextInt(bits + 1), random);
        return ByteBuffer.wrap((random.nextBoolean() ? size : size.negate()).toByteArray());
    }

    private static String digits(Object unscaled, int scale) {
        return new BigDecimal(new BigInteger(((ByteBuffer) unscaled).array()), scale).toPlainString();
    }

    private static double real(Random random) {
        return random.nextInt(10) == 0
                ? ODD_NUMBERS[random.nextInt(ODD_NUMBERS.length)]
                : Math.scalb(random.nextDouble() - 0.5, random.nextInt(-60, 60));
    }

    private static String word(Random random) {
        return WORDS[random.nextInt(WORDS.length)];
    }

    private static byte[] bytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
