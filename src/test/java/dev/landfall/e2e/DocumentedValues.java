package dev.landfall.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.DuckDb;
import dev.landfall.testing.LandedFiles;
import dev.landfall.testing.LandedFiles.DataFile;
import dev.landfall.testing.ManualPage;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;

/**
 * Checks the table "What Debezium changes" of a database's page. Each of its rows becomes a column, whose value goes
 * through a snapshot and through the log, once for each way to set up Debezium.
 */
final class DocumentedValues {
    private static final String TABLE = "edges.samples";
    private static final String MARK = "†";
    private static final int TYPE = 0;
    private static final int VALUE = 1;
    private static final int FIRST_RESULT = 2;

    private final String name;
    private final ManualPage page;
    private final List<List<String>> rows;

    DocumentedValues(String name) {
        this.name = name;
        page = ManualPage.named(name);
        rows = page.section("What Debezium changes").table();
    }

    /** The full names of the columns that the page marks, with commas. They land as text. */
    String markedColumns() {
        return IntStream.range(0, rows.size())
                .filter(row -> rows.get(row).get(TYPE).contains(MARK))
                .mapToObj(row -> TABLE + ".c" + row)
                .collect(Collectors.joining(","));
    }

    /**
     * @param source from a topic prefix to the settings that it takes to capture the schema {@code edges}
     * @param ways Debezium's further settings, for each of the table's columns of results
     */
    void check(Connection database, Function<String, Map<String, String>> source, List<Map<String, String>> ways)
            throws SQLException {
        assertThat(rows).isNotEmpty().allMatch(row -> row.size() == FIRST_RESULT + ways.size());
        List<ChangeStream> streams = new ArrayList<>();
        try (Statement statement = database.createStatement()) {
            statement.execute("CREATE SCHEMA edges");
            statement.execute("CREATE TABLE " + TABLE + " (id int PRIMARY KEY, "
                    + each(row -> "c" + row + " " + code(row, TYPE).get(0)) + ")");
            String insert = "INSERT INTO " + TABLE + " VALUES (%d, %s)";
            String values = each(row -> code(row, VALUE).get(0));
            statement.execute(insert.formatted(1, values));
            ways.forEach(way -> streams.add(stream(name + streams.size(), source, way)));
            streams.forEach(stream -> stream.awaitRows(1));
            statement.execute(insert.formatted(2, values));
            SoftAssertions all = new SoftAssertions();
            for (int way = 0; way < ways.size(); way++) {
                compare(streams.get(way), FIRST_RESULT + way, all);
            }
            all.assertAll();
        } finally {
            streams.forEach(ChangeStream::close);
        }
    }

    private ChangeStream stream(String prefix, Function<String, Map<String, String>> source, Map<String, String> way) {
        Map<String, String> debezium = new HashMap<>(source.apply(prefix));
        debezium.putAll(way);
        Map<String, String> sink = page.section("Settings").settings(1);
        sink.put("table.text.columns", markedColumns());
        return new ChangeStream(
                ConnectWorker.shared(),
                prefix,
                List.of(TABLE),
                debezium,
                sink,
                Map.of("csv", LandedFiles.inNewFolder()));
    }

    /** A cell has one value, or the snapshot's and then the log's, or none if the column is left out. */
    private void compare(ChangeStream stream, int cell, SoftAssertions all) throws SQLException {
        stream.awaitRows(2);
        List<DataFile> files = stream.target("csv").files();
        try (DuckDb duck = new DuckDb()) {
            for (int row = 0; row < rows.size(); row++) {
                String column = "c" + row;
                List<String> landed = files.stream()
                        .filter(file -> file.columns().contains(column))
                        .flatMap(file ->
                                duck.column("SELECT coalesce(" + column + ", 'NULL') FROM " + file.relation()).stream())
                        .distinct()
                        .toList();
                all.assertThat(landed).as("cell %d of %s", cell, rows.get(row)).isEqualTo(code(row, cell));
            }
        }
    }

    private List<String> code(int row, int cell) {
        String text = rows.get(row).get(cell);
        return text.startsWith("the same") ? code(row, cell - 1) : ManualPage.code(text);
    }

    private String each(IntFunction<String> sql) {
        return IntStream.range(0, rows.size()).mapToObj(sql).collect(Collectors.joining(", "));
    }
}
