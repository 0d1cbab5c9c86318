package dev.landfall.destination.landing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.commit.StateJson;
import dev.landfall.spool.Batch;
import dev.landfall.table.TableSchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table's structures as its ledger numbers them. A new version is added to the ledger's JSON. */
public final class TableVersions {

    /**
     * @param extras the names of the columns from Kafka that follow the table's own, then those left to the folders,
     *     each after a minus
     * @param sourceTable the source table whose DDL began the version; empty if none did
     */
    private record Version(int number, TableSchema structure, String extras, String sourceTable, long firstRowMillis) {

        boolean isBefore(Version other) {
            return firstRowMillis != other.firstRowMillis
                    ? firstRowMillis < other.firstRowMillis
                    : number < other.number;
        }
    }

    /**
     * Where a file's rows stand in their source's history.
     *
     * @param sourceTable empty for rows that say nothing of DDL, such as plain records
     * @param versionSeen the highest version that the rows' partitions had before them
     */
    public record Period(String sourceTable, long firstMillis, long lastMillis, int versionSeen) {}

    private final ArrayNode json;
    private final List<Version> versions = new ArrayList<>();

    public TableVersions(ArrayNode json) {
        this.json = json;
        for (JsonNode version : json) {
            versions.add(new Version(
                    (int) StateJson.number(version, "version"),
                    TableSchema.fromJson(version),
                    version.path("extras").asText(),
                    version.path("sourceTable").asText(),
                    version.path("firstRowMillis").asLong(Batch.NO_TIME)));
        }
    }

    /** Oldest first. */
    public List<TableSchema> structures() {
        return versions.stream().map(Version::structure).toList();
    }

    /** How often a source table has gone back to a structure that it had before. */
    public int returns() {
        Set<List<Object>> seen = new HashSet<>();
        int returns = 0;
        for (Version version : versions) {
            returns += seen.add(List.of(version.structure(), version.extras(), version.sourceTable())) ? 0 : 1;
        }
        return returns;
    }

    /** The key of the newest structure that has these columns, or none. */
    public List<String> keyOf(TableSchema keyless) {
        for (int i = versions.size() - 1; i >= 0; i--) {
            if (versions.get(i).structure().columns().equals(keyless.columns())) {
                return versions.get(i).structure().key();
            }
        }
        return List.of();
    }

    /**
     * The version of a file: the newest with its structure that no DDL separates from its rows, else a new one. So A,
     * B, A gives 1, 2, 3, and a partition that lags behind a DDL still gets the old number.
     */
    public int assign(TableSchema structure, String extras, Period rows) {
        Version found = find(structure, extras, rows, true);
        found = found != null ? found : find(structure, extras, rows, false);
        if (found != null) {
            return found.number();
        }
        int number = versions.isEmpty() ? 1 : versions.get(versions.size() - 1).number() + 1;
        versions.add(new Version(number, structure, extras, rows.sourceTable(), rows.firstMillis()));
        ObjectNode added = json.addObject().put("version", number);
        added.put("extras", extras).put("sourceTable", rows.sourceTable()).setAll(structure.toJson());
        if (rows.firstMillis() != Batch.NO_TIME) {
            added.put("firstRowMillis", rows.firstMillis());
        }
        return number;
    }

    /** @param strictTies whether rows at the very time of a DDL that their partition has not seen count as before it */
    private @Nullable Version find(TableSchema structure, String extras, Period rows, boolean strictTies) {
        for (int i = versions.size() - 1; i >= 0; i--) {
            Version candidate = versions.get(i);
            if (candidate.structure().equals(structure)
                    && candidate.extras().equals(extras)
                    && versions.stream().noneMatch(other -> separates(other, candidate, rows, strictTies))) {
                return candidate;
            }
        }
        return null;
    }

    private static boolean separates(Version ddl, Version candidate, Period rows, boolean strictTies) {
        if (rows.sourceTable().isEmpty()
                || !ddl.sourceTable().equals(rows.sourceTable())
                || ddl.structure().equals(candidate.structure())) {
            return false;
        }
        // Commit times can tie (MySQL's are whole seconds). Then the order within the partition decides.
        boolean tie = ddl.firstRowMillis() == rows.lastMillis();
        boolean beforeRows = tie ? ddl.number() <= rows.versionSeen() : ddl.firstRowMillis() < rows.lastMillis();
        return candidate.isBefore(ddl) ? beforeRows : !beforeRows && (strictTies || !tie);
    }
}
