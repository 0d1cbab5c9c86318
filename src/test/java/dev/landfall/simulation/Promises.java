package dev.landfall.simulation;

import dev.landfall.base.Digests;
import dev.landfall.sink.TestSink;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Watches a simulated target from outside, as a loader would, and throws when a promise of delivery is broken. */
final class Promises {
    /** A column that a flat table has beside its key. */
    static final String OTHER_COLUMN = "other";

    private static final Pattern ROW = Pattern.compile("<[\\d:]+>");

    private final boolean ordered;
    private final Luck luck;
    private final Map<String, String> firstContent = new HashMap<>();
    private final Map<String, String> newestOfFolder = new HashMap<>();
    private final Map<String, String> tableOfRow = new HashMap<>();
    private final Set<String> unknowable = new HashSet<>();
    private final Set<String> sharedWithTombstone = new HashSet<>();
    private final Set<String> landed = new HashSet<>();
    private final Set<String> published = new HashSet<>();
    private final List<LoaderRules.Published> files = new ArrayList<>();
    private final Map<String, String> loadOfRow = new HashMap<>();

    Promises(boolean ordered, Luck luck) {
        this.ordered = ordered;
        this.luck = luck;
    }

    /** What a row says of itself. {@code era} counts the resets of its partition, after each of which it lands anew. */
    static String rowId(int partition, int offset, int half, int era) {
        return "<" + partition + ":" + offset + ":" + half + ":" + era + ">";
    }

    /** @param table null if some task read the row's record without a way to know its table */
    void expect(String rowId, String table) {
        if (table == null) {
            unknowable.add(rowId);
        } else {
            tableOfRow.put(rowId, table);
        }
    }

    /**
     * Notes that a delete's tombstone was read after compaction had taken the delete away. The two records have one key, and
     * so one id. Each may land once, but no table may get both.
     */
    void orphanTombstone(String rowId) {
        sharedWithTombstone.add(rowId);
    }

    boolean isExpected(String rowId) {
        return tableOfRow.containsKey(rowId) && !unknowable.contains(rowId);
    }

    boolean isPublished(String rowId) {
        return published.contains(rowId);
    }

    String newestIn(String folder) {
        return newestOfFolder.get(folder);
    }

    void appeared(String key, byte[] bytes) {
        String content = new String(bytes, StandardCharsets.UTF_8);
        String earlier = firstContent.putIfAbsent(key, content);
        if (earlier != null) {
            require(earlier.equals(content), "2: one name has two contents", key);
            luck.note("a removed file came back");
        } else if (key.endsWith(".dfm")) {
            dfmAppeared(key, content);
        } else {
            dataAppeared(key, content);
        }
    }

    private void dfmAppeared(String key, String dfm) {
        String data = firstContent.get(key.replace("/_", "/").replace(".dfm", ".csv"));
        require(data != null, "3: a .dfm came before its data", key);
        String sha256 = Digests.sha256Hex(data.getBytes(StandardCharsets.UTF_8));
        List<String> rows = rows(data);
        require(
                dfm.contains(sha256) && dfm.contains("\"recordCount\": " + rows.size() + ","),
                "2: a .dfm describes another file",
                key);
        var file = new LoaderRules.Published(key, data, TestSink.json(dfm));
        files.add(file);
        // A truncate shows only in the .dfm of its empty load.
        for (String truncate : rows(dfm)) {
            require(landed.add(truncate) && rows.isEmpty(), "1: a truncate landed twice", truncate);
            rows.add(truncate);
            luck.note("truncate");
        }
        published.addAll(rows);
        rows.forEach(row -> loadOfRow.put(row, file.load()));
    }

    /** To be called once everything has landed. */
    void checkLoaderRules() {
        files.stream()
                .collect(Collectors.groupingBy(LoaderRules.Published::table))
                .values()
                .forEach(table -> LoaderRules.check(table, ordered));
    }

    Map<String, String> loadOfRow() {
        return loadOfRow;
    }

    private void dataAppeared(String key, String content) {
        String previous = newestOfFolder.put(key.substring(0, key.indexOf('/')), key);
        require(
                !ordered
                        || previous == null
                        || (previous.compareTo(key) < 0 && firstContent.containsKey(previous.replace(".csv", ".dfm"))),
                "4: files came out of order",
                key);
        for (String row : rows(content)) {
            boolean newId = landed.add(row);
            boolean newInTable = landed.add(row + " in " + key.substring(0, key.indexOf('/')));
            boolean newRecord = landed.add(row + " from " + offsetOf(row, content));
            require(
                    newId || (sharedWithTombstone.contains(row) && newInTable && newRecord),
                    "1: a row landed twice",
                    row);
            if (isExpected(row)) {
                require(
                        key.matches(tableOfRow.get(row) + "(__ct)?/.*"),
                        "of tables: a row landed in another",
                        row + " in " + key);
                require(
                        content.contains(OTHER_COLUMN),
                        "of versions: a delete made one of its key alone",
                        row + " in " + key);
            }
        }
    }

    /** The offset in a change's sequence number, which begins its line. Empty for a row of a load. */
    private static String offsetOf(String row, String content) {
        int line = content.lastIndexOf('\n', content.indexOf(row)) + 1;
        return content.startsWith("header__") ? content.substring(line + 22, line + 36) : "";
    }

    private static List<String> rows(String content) {
        List<String> rows = new ArrayList<>();
        ROW.matcher(content).results().forEach(row -> rows.add(row.group()));
        return rows;
    }

    static void require(boolean kept, String promise, Object detail) {
        if (!kept) {
            throw new AssertionError("promise " + promise + ": " + detail);
        }
    }
}
