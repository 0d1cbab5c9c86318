package dev.landfall.input.partition;

import static dev.landfall.sink.Data.schemaless;
import static dev.landfall.sink.Data.struct;
import static dev.landfall.sink.TestSink.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.destination.landing.FilesTest;
import dev.landfall.sink.Data;
import dev.landfall.sink.ParquetFiles;
import dev.landfall.sink.TestSink;
import dev.landfall.sink.runtime.Metric;
import dev.landfall.store.MemoryStore;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Timestamp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionedTest {
    private static final Schema ORDER = SchemaBuilder.struct()
            .optional()
            .field("id", Schema.INT32_SCHEMA)
            .field("region", Schema.OPTIONAL_STRING_SCHEMA)
            .field("at", Timestamp.SCHEMA)
            .build();

    @TempDir
    Path dir;

    private static SchemaAndValue order(int id, String region, String at) {
        return struct(ORDER, id, region, Date.from(Instant.parse(at)));
    }

    private TestSink sink(String by, String... more) {
        List<String> settings = new ArrayList<>(List.of("layout=partitioned", "partition.by=" + by));
        settings.addAll(List.of(more));
        return new TestSink(dir, settings.toArray(String[]::new));
    }

    @Test
    void alternatingRowsMakeOneFileAPartitionAndALateRowFindsItsDay() {
        TestSink sink = sink("region,day(at)", "format=parquet");
        for (int id = 0; id < 100; id++) {
            sink.put(order(id, id % 2 == 0 ? "eu" : "us", "2025-01-21T23:59:00Z"));
        }
        sink.flush().put(order(100, null, "2025-01-20T00:00:00Z")).flush();

        assertThat(sink.tree())
                .containsExactly(
                        "orders/region=__HIVE_DEFAULT_PARTITION__/at_day=2025-01-20/_orders-000000000003.dfm",
                        "orders/region=__HIVE_DEFAULT_PARTITION__/at_day=2025-01-20/orders-000000000003.parquet",
                        "orders/region=eu/at_day=2025-01-21/_orders-000000000001.dfm",
                        "orders/region=eu/at_day=2025-01-21/orders-000000000001.parquet",
                        "orders/region=us/at_day=2025-01-21/_orders-000000000002.dfm",
                        "orders/region=us/at_day=2025-01-21/orders-000000000002.parquet");
        assertThat(sink.dfmValues(TOPIC, "/fileInfo/recordCount")).containsExactly("1", "50", "50");
        assertThat(sink.dfmValues(TOPIC, "/landfallInfo/previous"))
                .startsWith("region=us/at_day=2025-01-21/orders-000000000002.parquet");
        assertThat(sink.dfmValues(TOPIC, "/fileInfo/location")).endsWith(dir + "/orders/region=us/at_day=2025-01-21");
    }

    @Test
    void duckDbReadsTheSameRowsFromTheFolderNames() {
        List<String> regions = Arrays.asList("eu", "../up", "a=b/c", "50%", "a b", "tab\t", "x*?", null);
        TestSink sink = sink("place=region,dt=day(at)", "format=parquet");
        regions.forEach(region -> sink.put(order(regions.indexOf(region), region, "2025-01-21T08:00:00Z")));
        sink.flush();

        assertThat(Data.query(
                        "SELECT region, nullif(place, '__HIVE_DEFAULT_PARTITION__'), dt::VARCHAR FROM read_parquet('"
                                + dir + "/orders/*/*/*.parquet', hive_partitioning=true) ORDER BY id"))
                .isEqualTo(regions.stream()
                        .map(region -> Arrays.asList(region, region, "2025-01-21"))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            day(at:seconds)    | UTC           | {'at':1700000000}                    | at_day=2023-11-14
            day(at)            | UTC           | {'at':'2023-11-15T00:13:20+02:00'}   | at_day=2023-11-14
            day(at)            | UTC           | {'at':'2023-11-15 00:13:20+0200'}    | at_day=2023-11-14
            hour(at:millis)    | Europe/Berlin | {'at':1700003600000}                 | at_hour=2023-11-15-00
            hour(at)           | Asia/Tokyo    | {'at':'2023-11-14T05:00'}            | at_hour=2023-11-14-05
            MONTH(at)          | Asia/Tokyo    | {'at':'2023-11-30'}                  | at_month=2023-11
            y=year(@timestamp) | UTC           | {'a':1}                              | y=2025
            day(@timestamp)    | -10:00        | {'a':1}                              | timestamp_day=2025-01-20
            p=kafka__partition,kafka__topic | UTC | {'a':1}                      | p=0/kafka__topic=orders
            shopId             | UTC           | {'shopId':9}                         | shopId=9
            shop=shopId        | UTC           | {'shopId':9}                         | shop=9
            to.geo.city        | UTC           | {'to':{'geo':{'city':'Oslo'}}}       | to_geo_city=Oslo
            a,b                | UTC           | {'a':''}                             | a=__HIVE_DEFAULT_PARTITION__/b=__HIVE_DEFAULT_PARTITION__
            """)
    void aRowGoesToItsFolder(String by, String zone, String json, String folder) {
        assertThat(sink(by, "partition.time.zone=" + zone)
                        .put(schemaless(json))
                        .flush()
                        .tree())
                .contains("orders/" + folder + "/orders-000000000001.json");
    }

    @Test
    void aFieldWithinAStructIsFound() {
        Schema outer = SchemaBuilder.struct().field("order", ORDER).build();

        TestSink sink = sink("year(order.at)")
                .put(struct(outer, order(1, "eu", "1999-01-01T00:00:00Z").value()), struct(outer))
                .flush();

        assertThat(sink.dataFiles(TOPIC).stream()
                        .map(file -> file.getParent().getFileName().toString()))
                .containsExactly("order_at_year=1999", "order_at_year=__HIVE_DEFAULT_PARTITION__");
    }

    @Test
    void whatGivesNoFolderIsRefusedWithTheFix() {
        TestSink sink = sink("day(at)")
                .put(schemaless("{'at':1700000000}"), schemaless("{'at':'01/02/2024'}"), FilesTest.placed(1));

        assertThat(sink.deadLetters)
                .zipSatisfy(
                        List.of("day(<column>:seconds)", "\"01/02/2024\" is not a date", "the record has none"),
                        (letter, reason) -> assertThat(letter).contains("$.at", reason));
    }

    @Test
    void aDeleteWithOnlyItsKeyGoesToTheDefaultPartition() {
        Schema source =
                SchemaBuilder.struct().field("table", Schema.STRING_SCHEMA).build();
        Schema envelope = SchemaBuilder.struct()
                .field("op", Schema.STRING_SCHEMA)
                .field("source", source)
                .field("before", ORDER)
                .build();

        TestSink sink = sink("day(at)")
                .put(schemaless("{'op':'d','before':{'id':1},'source':{'table':'a'}}"))
                .put(struct(
                        envelope,
                        "d",
                        struct(source, "b").value(),
                        order(1, null, "1970-01-01T00:00:00Z").value()))
                .flush();

        assertThat(sink.tree())
                .contains(
                        "a__ct/at_day=__HIVE_DEFAULT_PARTITION__/a__ct-000000000001.json",
                        "b__ct/at_day=__HIVE_DEFAULT_PARTITION__/b__ct-000000000001.json");
    }

    @Test
    void fourThousandDaysLandFromOneBatchOnDisk() {
        MemoryStore store = new MemoryStore();
        TestSink sink = new TestSink(
                dir,
                unused -> store,
                "layout=partitioned",
                "partition.by=day(at)",
                "format=csv",
                "csv.header=none",
                "buffer.memory.bytes=100KiB",
                "buffer.dir=" + dir);
        for (int id = 0; id < 12_000; id++) {
            sink.put(struct(ORDER, id, null, new Date(id % 4000 * 86_400_000L)));
        }
        assertThat(sink.metric(Metric.BUFFER_MEMORY)).isLessThanOrEqualTo(100 << 10);

        assertThat(sink.flush().metric(Metric.BATCHES)).isEqualTo(1);
        for (int day = 0; day < 4000; day++) {
            String key = "orders/at_day=%s/orders-%012d.csv".formatted(LocalDate.ofEpochDay(day), day + 1);
            assertThat(new String(store.read(key).content(), StandardCharsets.UTF_8).replaceAll(",.*\n", " "))
                    .isEqualTo(day + " " + (day + 4000) + " " + (day + 8000) + " ");
        }
    }

    @Test
    void groupsTooLargeToIndexTogetherAreWrittenInTurn() {
        Schema small = SchemaBuilder.struct().field("p", Schema.INT32_SCHEMA).build();
        SchemaAndValue[] values = {struct(small, 0), struct(small, 1), struct(small, 2), struct(small, 3)};
        TestSink sink = sink("p", "format=parquet");
        for (int i = 0; i < 600_010; i++) {
            sink.put(values[i < 10 ? 3 * (i % 2) : 1 + i % 2]);
        }

        assertThat(Data.query("SELECT p, count(*) FROM read_parquet('" + sink.flush().lake
                        + "/orders/*/*.parquet', hive_partitioning=false) GROUP BY p ORDER BY p"))
                .containsExactly(List.of("0", "5"), List.of("1", "300000"), List.of("2", "300000"), List.of("3", "5"));
    }

    @Test
    void aFolderMayNotHideAnotherColumn() {
        assertThat(sink("Region=day(at)").put(order(1, "eu", "2025-01-21T08:00:00Z")).deadLetters)
                .singleElement()
                .asString()
                .contains("in place of the column region", "another name in partition.by");
    }

    @Test
    void aColumnThatItsFolderHoldsCanBeLeftOutOfTheFile() {
        TestSink sink = sink(
                        "region,n=id,day(at),kafka__topic",
                        "partition.keep.columns=false",
                        "kafka.columns=topic,offset",
                        "format=parquet")
                .put(order(1, "e/u", "2025-01-21T23:59:00Z"), order(2, null, "2025-01-21T23:59:00Z"))
                .flush();

        assertThat(sink.columns(TOPIC)).containsExactly("id INT4", "at DATETIME", "kafka__offset INT8");
        assertThat(Data.query("SELECT id, region, kafka__topic, kafka__offset FROM read_parquet('" + dir
                        + "/orders/**/*.parquet', hive_partitioning = true) WHERE id = 1"))
                .containsExactly(List.of("1", "e/u", "orders", "0"));
        assertThat(sink.dataFiles(TOPIC))
                .hasSize(2)
                .allSatisfy(file ->
                        assertThat(ParquetFiles.schema(file).getFieldCount()).isEqualTo(3));
    }

    @Test
    void aValueThatOnlyAFolderWouldHoldMustFitThereExactly() {
        TestSink sink = sink("region", "partition.keep.columns=false");
        for (String region : List.of("", "__HIVE_DEFAULT_PARTITION__", "x".repeat(300))) {
            sink.put(order(1, region, "2025-01-21T23:59:00Z"));
        }

        assertThat(sink.flush().tree()).isEmpty();
        assertThat(sink.deadLetters).hasSize(3).allMatch(letter -> letter.contains("r=region"));
    }

    @Test
    void theMaskAndTheKeyCountOnlyTheColumnsOfTheFile() {
        String change = "{'op':'u','before':{'region':'eu','id':1,'n':1},'after':{'region':'eu','id':1,'n':2},"
                + "'source':{'table':'%s'}}";
        TestSink sink = sink(
                        "region",
                        "partition.keep.columns=false",
                        "input.parse.json=true",
                        "changes.header.columns=change_mask",
                        "table.primary.key=a=id,b=region+id")
                .put(Data.text(Data.quotes(change.formatted("a"))), Data.text(Data.quotes(change.formatted("b"))))
                .flush();

        assertThat(sink.lines("a__ct")).containsExactly(Data.quotes("{'header__change_mask':'04','id':1,'n':2}"));
        assertThat(sink.dfms("a__ct").get(0).findValuesAsText("primaryKeyPos")).containsExactly("0", "1", "0");
        assertThat(sink.columns("b__ct")).endsWith("id INT8", "n INT8").hasSize(3);
        assertThat(sink.dfms("b__ct").get(0).findValuesAsText("primaryKeyPos")).containsOnly("0");
    }

    @Test
    void aTablesOnlyColumnStaysInTheFile() {
        TestSink sink = sink("region", "partition.keep.columns=false")
                .put(schemaless("{'region':'eu'}"))
                .flush();

        assertThat(sink.lines(TOPIC)).containsExactly(Data.quotes("{'region':'eu'}"));
    }
}
