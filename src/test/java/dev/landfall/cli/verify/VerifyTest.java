package dev.landfall.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.cli.Cli;
import dev.landfall.sink.Landings;
import dev.landfall.testing.Sandbox;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VerifyTest {
    @TempDir
    Path lake;

    private Path file(String name) {
        return lake.resolve("orders/" + name);
    }

    private void assertFaults(String... parts) {
        Cli cli = Cli.run("verify", lake);
        cli.assertFails(1, "found");
        assertThat(cli.out()).contains(parts);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "format=parquet",
                "format=json&compression=zstd",
                "format=json&dfm.extensions=false",
                "format=csv&compression=gzip&csv.header=names_and_types",
                "format=csv&csv.header=none&csv.escape.char=\\&csv.field.delimiter=0x0102&csv.record.delimiter=\\r\\n",
                "format=csv&layout=partitioned&partition.by=note,day(@timestamp)",
                "format=csv&input=debezium_flat"
            })
    void aSoundLandingPasses(String settings) {
        Landings.orders(lake, 0, 9, settings.split("&"));

        assertThat(Cli.run("verify", lake).result()).matches("orders: [36] files, 9 rows, \\d+ bytes: ok");
    }

    @Test
    void theOldestFilesMayBeGoneButNoneBetween() throws IOException {
        Landings.orders(lake, 0, 12);
        for (String name : new String[] {"LOAD00000001.json", "LOAD00000001.dfm"}) {
            Files.delete(file(name));
        }
        assertThat(Cli.run("verify", lake).result()).startsWith("orders: 3 files");
        assertThat(Cli.run("verify", lake.resolve("orders")).result()).endsWith("ok");

        Files.delete(file("LOAD00000003.dfm"));
        assertFaults(": 1 fault\n", "orders/LOAD00000003.json: no .dfm describes it");
        Files.delete(file("LOAD00000003.json"));
        assertFaults(": 1 fault\n", "LOAD00000004.json: the chain is broken: its previous file is LOAD00000003.json");
        Files.delete(file("LOAD00000002.json"));
        assertFaults(": 2 faults\n", "orders/LOAD00000002.json: it is missing");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            csv     | csv | 1,,              | 7,,               | its SHA-256 differs
            csv     | csv | 1,,              | 1,                | row 3 has 2 fields, not 3
            csv     | csv | note             | nope              | column 3 of the header is not note
            json    | json| {"id":1,         | {"id":1}{         | its row count is 4, but the .dfm says 3
            json    | json| "id":1           | "ID":1            | row 2 has a key that is no column
            json    | json| "id":1           | "id":secret       | row 2 is malformed
            csv     | dfm | "recordCount": 3 | "recordCount": 4  | its row count is 3, but the .dfm says 4
            parquet | dfm | "recordCount": 3 | "recordCount": 2  | its row count is 3, but the .dfm says 2
            parquet | dfm | "note"           | "memo"            | column 3 is note, not memo
            parquet | dfm | "INT8"           | "STRING"          | id is not stored as that STRING
            parquet | dfm | "bytes":         | "bytes": 1, "x":  | but the .dfm says 1
            parquet | dfm | "dataInfo"       | dataInfo          | LOAD00000001.dfm: cannot be read: it is not JSON
            parquet | dfm | "formatVersion": 1 | "formatVersion": 2 | a newer Landfall wrote it
            """)
    void eachFaultIsNamedWithItsFile(String format, String extension, String from, String to, String fault)
            throws IOException {
        Landings.orders(lake, 0, 6, "format=" + format);
        Path file = file("LOAD00000001." + extension);
        Files.writeString(file, Files.readString(file).replace(from, to));

        assertFaults("  orders/LOAD00000001.", fault);
        assertThat(Cli.run("verify", lake).out()).doesNotContain("LOAD00000002", "secret");
    }

    @ParameterizedTest
    @CsvSource({"parquet,snappy,parquet", "csv,none,csv", "csv,gzip,csv.gz", "json,zstd,json.zst"})
    void aCutFileIsAFault(String format, String compression, String extension) throws IOException {
        Landings.orders(lake, 0, 3, "format=" + format, "compression=" + compression, "dfm.extensions=false");
        Path file = file("LOAD00000001." + extension);
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 3));

        assertFaults("it cannot be read as");
    }

    @Test
    void offsetsThatLandedTwiceAreFoundUnlessAnotherConnectorLandedThem() throws IOException {
        Landings.orders(lake, 0, 3);
        Landings.orders(lake, 0, 3, "name=second");
        assertThat(Cli.run("verify", lake).result()).endsWith("ok");

        Sandbox.deleteTree(lake.resolve("_landfall"));
        Landings.orders(lake, 2, 3);
        Cli cli = Cli.run("verify", lake, "--json");

        JsonNode report = new ObjectMapper().readTree(cli.out());
        assertThat(cli.exitCode()).isOne();
        assertThat(report.required("ok").asBoolean()).isFalse();
        assertThat(report.at("/tables/0/rows").asLong()).isEqualTo(7);
        assertThat(report.findValuesAsText("file")).containsOnly("orders/LOAD00000003.json");
        assertThat(report.findValuesAsText("problem"))
                .satisfiesExactly(
                        chain -> assertThat(chain).contains("ledger was probably deleted"),
                        overlap -> assertThat(overlap)
                                .isEqualTo("its offsets 2 to 2 of orders-0 (connector lake, generation 0) overlap"
                                        + " those of orders/LOAD00000001.json"));
    }

    @Test
    void anotherWritersLandingIsCheckedByWhatItsDfmOffers() throws IOException {
        Files.createDirectories(lake.resolve("orders"));
        String dfm = """
                {"fileInfo":{"name":"LOAD1.csv","extension":"gz","location":"elsewhere","recordCount":2},
                 "formatInfo":{"format":"delimited","options":{"fieldDelimiter":"0x2C","recordDelimiter":"\\n",
                   "quoteChar":"\\"","escapeChar":""}},
                 "dataInfo":{"columns":[{"name":"ID"},{"name":"SIZE"}]}}""";
        Files.writeString(file("LOAD1.dfm"), (char) 0xfeff + dfm);
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file("LOAD1.csv.gz")))) {
            out.write("ID,SIZE\r\n1,\"a\"\"\nb\"\r\n2,5\" disk".getBytes(StandardCharsets.UTF_8));
        }
        assertThat(Cli.run("verify", lake).result())
                .startsWith("orders: 1 file, 2 rows")
                .endsWith("ok");

        Files.writeString(file("LOAD1.dfm"), dfm.replace(":2}", ":3}"));
        assertFaults("its row count is 2, but the .dfm says 3");
    }

    @Test
    void aWrongTargetIsNoPass() {
        Cli.run("verify", lake.resolve("typo")).assertFails(1, "holds no landing");
        Cli.run("verify", "ftp://host/lake").assertFails(2, "s3://");
    }

    @Test
    void aTerminalShowsProgress() {
        Landings.orders(lake, 0, 3);

        assertThat(Cli.run(new byte[0], true, new Object[] {"verify", lake}).err())
                .contains("\r[-");
    }

    @Test
    void aFaultyDfmIsOneFaultUnderItsOwnName() throws IOException {
        Landings.orders(lake, 0, 6);
        Files.copy(file("LOAD00000001.dfm"), file("LOAD00000009.dfm"));
        Files.writeString(file("LOAD00000002.dfm"), "{");

        assertFaults(": 2 faults\n", "LOAD00000002.dfm: cannot be read", "LOAD00000009.dfm: it describes another file");
    }

    @Test
    void aChangedHeaderDoesNotMakeUpForALostRow() throws IOException {
        Landings.orders(lake, 0, 3, "format=csv", "dfm.extensions=false");
        Path file = file("LOAD00000001.csv");
        Files.writeString(file, Files.readString(file).replace("note", "nope").replace("1,,\n", ""));

        assertFaults("its row count is 2", "column 3 of the header");
    }
}
