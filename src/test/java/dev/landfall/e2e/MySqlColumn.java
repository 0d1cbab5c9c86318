package dev.landfall.e2e;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.testing.Sandbox;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A MySQL column, the values that it is given, and how they are compared.
 *
 * @param edges SQL for the values at its limits
 * @param usual SQL for any other value
 */
record MySqlColumn(String name, String type, Form form, Function<Random, String> usual, List<String> edges) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String[] TEXTS = {
        "''", "'NULL'", "'O''Brien, \"Pat\"'", "'two\\r\\nlines'", "'日本語 😀'", "'back\\\\slash'", "'a\\0b'", "' lead'"
    };

    /** The SQL that gives a value as the same text in MySQL and in DuckDB, with @ for the column. */
    enum Form {
        TEXT("CAST(@ AS CHAR)", "@"),
        BOOLEAN("IF(@ IS NULL, NULL, IF(@ = 1, 'true', 'false'))", "@"),
        REAL("CAST(@ AS DOUBLE)", "@::DOUBLE", text -> Double.valueOf(text).toString()),
        BYTES("HEX(@)", "hex(@)"),
        /** Debezium sends the lowest byte first. */
        BITS("HEX(REVERSE(CAST(@ AS BINARY)))", "hex(@)"),
        TIME("TIME_FORMAT(@, '%H:%i:%s.%f')", "@"),
        DATETIME("DATE_FORMAT(@, '%Y-%m-%d %H:%i:%s.%f')", "strftime(@, '%Y-%m-%d %H:%M:%S.%f')"),
        /** The page's settings make a zero date null. */
        DATE_OR_ZERO("IF(MONTH(@) = 0, NULL, CAST(@ AS CHAR))", "@"),
        DATETIME_OR_ZERO("IF(MONTH(@) = 0, NULL, " + DATETIME.inMySql + ")", DATETIME.inDuckDb),
        DOCUMENT("CAST(@ AS CHAR)", "@", MySqlColumn::compact),
        VECTOR("CAST(VECTOR_TO_STRING(@) AS CHAR)", "@::JSON", MySqlColumn::compact),
        GEOMETRY(
                "CONCAT(ST_SRID(@), ' ', HEX(SUBSTRING(@, 5)))",
                "coalesce(@::JSON->>'srid', '0') || ' ' || if(typeof(@) = 'JSON', @::JSON->>'wkb', hex(@.wkb::BLOB))");

        private final String inMySql;
        private final String inDuckDb;
        private final UnaryOperator<String> spelling;

        Form(String inMySql, String inDuckDb) {
            this(inMySql, inDuckDb, text -> text);
        }

        Form(String inMySql, String inDuckDb, UnaryOperator<String> spelling) {
            this.inMySql = inMySql;
            this.inDuckDb = inDuckDb;
            this.spelling = spelling;
        }
    }

    static MySqlColumn of(String name, String type, Form form, Function<Random, String> usual, String... edges) {
        return new MySqlColumn(name, type, form, usual, List.of(edges));
    }

    String definition() {
        return name + " " + type;
    }

    String value(Random random) {
        int dice = random.nextInt(8);
        if (dice == 0 && !type.contains("NOT NULL")) {
            return "NULL";
        }
        return dice < 4 && !edges.isEmpty() ? edges.get(random.nextInt(edges.size())) : usual.apply(random);
    }

    String inMySql() {
        return form.inMySql.replace("@", name);
    }

    String inDuckDb() {
        return form.inDuckDb.replace("@", name);
    }

    /** Removes what differs only in spelling between the two engines. */
    String comparable(String text) {
        return text == null ? null : form.spelling.apply(text);
    }

    static List<MySqlColumn> everyType() {
        return Stream.of(numbers(), texts(), binaries(), times())
                .flatMap(List::stream)
                .toList();
    }

    private static List<MySqlColumn> numbers() {
        return List.of(
                integer("c_tinyint", "TINYINT", 8),
                integer("c_utinyint", "TINYINT UNSIGNED", 8),
                integer("c_smallint", "SMALLINT", 16),
                integer("c_usmallint", "SMALLINT UNSIGNED", 16),
                integer("c_mediumint", "MEDIUMINT", 24),
                integer("c_umediumint", "MEDIUMINT UNSIGNED", 24),
                integer("c_int", "INT DEFAULT 7", 32),
                integer("c_uint", "INT UNSIGNED", 32),
                integer("c_bigint", "BIGINT", 64),
                integer("c_ubigint", "BIGINT UNSIGNED", 64),
                integer("c_boolean", "BOOLEAN", 8),
                decimal("c_money", 12, 2),
                decimal("c_widest", 38, 10),
                decimal("c_huge", 65, 30),
                // A snapshot rounds a FLOAT to six digits. MySqlShop's readings have the rest.
                of("c_float", "FLOAT", Form.REAL, random -> random.nextInt(-99_999, 99_999) + "e-3", "-0e0", "1e38"),
                of(
                        "c_double",
                        "DOUBLE",
                        Form.REAL,
                        random -> random.nextGaussian() * 1e30 + "",
                        "-0e0",
                        "5e-324",
                        "-1.7976931348623157e308"));
    }

    private static List<MySqlColumn> texts() {
        Function<Random, String> word = random -> "'w" + random.nextInt(1000) + "'";
        return List.of(
                of("c_char", "CHAR(20)", Form.TEXT, word, TEXTS),
                of("c_varchar", "VARCHAR(20) DEFAULT 'none'", Form.TEXT, word, TEXTS),
                of("c_latin", "VARCHAR(20) CHARACTER SET latin1", Form.TEXT, word, "'é€ÿ'", "'trail '"),
                of("c_tinytext", "TINYTEXT", Form.TEXT, word, TEXTS),
                of("c_text", "TEXT", Form.TEXT, word, TEXTS),
                of("c_mediumtext", "MEDIUMTEXT", Form.TEXT, word, TEXTS),
                of(
                        "c_longtext",
                        "LONGTEXT",
                        Form.TEXT,
                        random -> random.nextInt(200) == 0 ? "REPEAT('é,', 40000)" : word.apply(random),
                        TEXTS),
                of("c_enum", "ENUM('a','b,c','é','it''s')", Form.TEXT, random -> "'a'", "'b,c'", "'é'", "'it''s'"),
                of("c_set", "SET('a','b','é')", Form.TEXT, random -> "'b'", "''", "'a,b,é'"),
                of(
                        "c_json",
                        "JSON",
                        Form.DOCUMENT,
                        random -> "'{\"n\": " + random.nextLong() + "}'",
                        "'null'",
                        "'\"text\"'",
                        "'{\"b\": {}, \"aa\": [1.5, 18446744073709551615, null, \"é\\\\n😀\"]}'"));
    }

    private static List<MySqlColumn> binaries() {
        String[] edges = {"x''", "x'00'", "x'FF0020'"};
        return List.of(
                of("c_bit1", "BIT(1)", Form.BOOLEAN, random -> "1", "0"),
                of("c_bit10", "BIT(10)", Form.BITS, random -> random.nextInt(1024) + "", "0", "1", "1023"),
                of("c_bit64", "BIT(64)", Form.BITS, random -> Long.toUnsignedString(random.nextLong()), "0", "~0"),
                of("c_binary", "BINARY(4)", Form.BYTES, MySqlColumn::bytes, edges),
                of("c_varbinary", "VARBINARY(8)", Form.BYTES, MySqlColumn::bytes, edges),
                of("c_tinyblob", "TINYBLOB", Form.BYTES, MySqlColumn::bytes, edges),
                of("c_blob", "BLOB", Form.BYTES, MySqlColumn::bytes, edges),
                of("c_mediumblob", "MEDIUMBLOB", Form.BYTES, MySqlColumn::bytes, edges),
                of("c_longblob", "LONGBLOB", Form.BYTES, MySqlColumn::bytes, edges),
                of("c_point", "POINT", Form.GEOMETRY, random -> "POINT(" + random.nextGaussian() + ", -1)"),
                of(
                        "c_geometry",
                        "GEOMETRY",
                        Form.GEOMETRY,
                        random -> "ST_GeomFromText('LINESTRING(0 0, 1 " + random.nextInt(80) + ")', 4326)"),
                of(
                        "c_vector",
                        "VECTOR(2)",
                        Form.VECTOR,
                        random -> "STRING_TO_VECTOR('[-1.5, " + random.nextInt(1000) + "]')"));
    }

    private static List<MySqlColumn> times() {
        String[] days = {"'0001-01-01'", "'0050-06-01'", "'1000-01-01'", "'1582-10-15'", "'9999-12-31'"};
        String[] instants = {"'1970-01-01 00:00:01'", "'2038-01-19 03:14:07'", "'2020-01-01 00:00:00.000001'"};
        String[] spans = {"'838:59:59'", "'-838:59:59'", "'24:00:00'", "'-00:00:01'", "'-00:00:00.000001'"};
        return List.of(
                of("c_date", "DATE DEFAULT '2000-01-01'", Form.TEXT, MySqlColumn::day, days),
                of("c_datetime", "DATETIME", Form.DATETIME, MySqlColumn::instant, days),
                of("c_datetime3", "DATETIME(3)", Form.DATETIME, MySqlColumn::instant, "'1969-12-31 23:59:59.999'"),
                of("c_datetime6", "DATETIME(6)", Form.DATETIME, MySqlColumn::instant, "'9999-12-31 23:59:59.999999'"),
                of(
                        "c_timestamp",
                        "TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP",
                        Form.DATETIME,
                        MySqlColumn::instant,
                        instants),
                of("c_timestamp6", "TIMESTAMP(6) NULL", Form.DATETIME, MySqlColumn::instant, instants),
                of("c_time", "TIME", Form.TIME, MySqlColumn::span, spans),
                of("c_time6", "TIME(6)", Form.TIME, MySqlColumn::span, spans),
                of("c_year", "YEAR", Form.TEXT, random -> random.nextInt(1901, 2156) + "", "1901", "2155"));
    }

    static MySqlColumn integer(String name, String type, int bits) {
        BigInteger count = BigInteger.ONE.shiftLeft(bits);
        BigInteger min = type.contains("UNSIGNED")
                ? BigInteger.ZERO
                : count.shiftRight(1).negate();
        return of(
                name,
                type,
                Form.TEXT,
                random -> min.add(new BigInteger(bits, random)).toString(),
                min.toString(),
                min.add(count).subtract(BigInteger.ONE).toString(),
                "0");
    }

    static MySqlColumn decimal(String name, int precision, int scale) {
        String max = "9".repeat(precision - scale) + "." + "9".repeat(scale);
        return of(
                name,
                "DECIMAL(" + precision + "," + scale + ")",
                Form.TEXT,
                random -> (random.nextBoolean() ? "-" : "")
                        + new BigDecimal(new BigInteger(random.nextInt(3 * precision), random), scale).toPlainString(),
                max,
                "-" + max,
                "0");
    }

    static String day(Random random) {
        return "'" + LocalDate.ofEpochDay(random.nextInt(-700_000, 2_900_000)) + "'";
    }

    /** Within the range of a TIMESTAMP. */
    static String instant(Random random) {
        return "'"
                + LocalDateTime.ofEpochSecond(
                        random.nextInt(2, Integer.MAX_VALUE - 1), random.nextInt(1, 1_000_000) * 1000, ZoneOffset.UTC)
                + "'";
    }

    private static String span(Random random) {
        return String.format(
                Locale.ROOT,
                "'%d:%02d:%02d.%06d'",
                random.nextInt(-837, 838),
                random.nextInt(60),
                random.nextInt(60),
                random.nextInt(1_000_000));
    }

    private static String bytes(Random random) {
        return "x'" + HexFormat.of().toHexDigits(random.nextInt()) + "'";
    }

    private static String compact(String json) {
        return Sandbox.unchecked(() -> JSON.readTree(json)).toString();
    }
}
