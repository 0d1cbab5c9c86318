package dev.landfall.destination.landing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.commit.Ledger;
import dev.landfall.json.JsonTrees;
import dev.landfall.stage.RowStatistics;
import dev.landfall.stage.WrittenFile;
import dev.landfall.stage.schema.SchemaHistory;
import dev.landfall.table.Origin;
import dev.landfall.table.TableSchema;
import dev.landfall.table.Timestamps;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's schemas as its ledger numbers them. A new version is added to the ledger in place. */
final class TableVersions {

    /**
     * @param extras how the files differ from the schema: the columns from Kafka, then each folder-only column after a
     *     minus, as in {@code kafka__topic,-region}
     * @param sourceTable the source table whose DDL began the version; empty if none did
     */
    private record TableVersion(
            int number, TableSchema schema, String extras, String sourceTable, long firstRowMillis) {

        boolean isBefore(TableVersion other) {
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
    record RowPeriod(String sourceTable, long firstMillis, long lastMillis, int versionSeen) {
        /** @param merged whether the table has several sources. Flat ones may differ only by database or shard, so
         *     their whole path names them */
        static RowPeriod of(WrittenFile file, int versionSeen, boolean merged) {
            RowStatistics.TimeSpan times = file.rows().ownSchemaTimes();
            if (times == null) {
                return new RowPeriod("", file.rows().firstMillis(), file.rows().lastMillis(), versionSeen);
            }
            Origin origin = file.group().origin();
            String sourceTable =
                    merged && !origin.namesDatabaseSystem() ? origin.path() : origin.server() + "/" + origin.table();
            return new RowPeriod(sourceTable, times.earliestMillis(), times.latestMillis(), versionSeen);
        }
    }

    private final ArrayNode json;
    private final List<TableVersion> versions = new ArrayList<>();

    TableVersions(Ledger ledger) {
        json = (ArrayNode) ledger.ownPart("versions", JsonNodeType.ARRAY);
        for (JsonNode version : json) {
            versions.add(new TableVersion(
                    (int) JsonTrees.number(version, "version"),
                    TableSchema.fromJson(version),
                    version.path("extras").asText(),
                    version.path("sourceTable").asText(),
                    version.path("firstRowMillis").asLong(Timestamps.NONE)));
        }
    }

    SchemaHistory history() {
        long distinct = versions.stream()
                .map(version -> List.of(version.schema(), version.extras(), version.sourceTable()))
                .distinct()
                .count();
        return new SchemaHistory(
                versions.stream().map(TableVersion::schema).toList(), versions.size() - (int) distinct);
    }

    /**
     * The version of a file: the newest one with its schema that no DDL separates from its rows, else a new one. So
     * schemas A, B, A get 1, 2, 3, and a partition that lags behind the DDL to B still gets 1 for its old rows.
     *
     * <p>Commit times can tie, since MySQL's are whole seconds. Say that A, B and A again all fall in one second. Rows of A
     * from a partition that has shown B get version 3. Those from a partition that has not get version 1: they are taken
     * to be from before B. Only if no version fits that reading are they taken to be from after it.
     */
    int assign(TableSchema schema, String extras, RowPeriod rows) {
        TableVersion found = find(schema, extras, rows, true);
        found = found != null ? found : find(schema, extras, rows, false);
        if (found != null) {
            return found.number();
        }
        int number = versions.isEmpty() ? 1 : versions.get(versions.size() - 1).number() + 1;
        versions.add(new TableVersion(number, schema, extras, rows.sourceTable(), rows.firstMillis()));
        ObjectNode added = json.addObject().put("version", number);
        added.put("extras", extras).put("sourceTable", rows.sourceTable()).setAll(schema.toJson());
        if (rows.firstMillis() != Timestamps.NONE) {
            added.put("firstRowMillis", rows.firstMillis());
        }
        return number;
    }

    /** @param strictTies whether rows at the very time of a DDL that their partition has not seen count as before it */
    private @Nullable TableVersion find(TableSchema schema, String extras, RowPeriod rows, boolean strictTies) {
        for (int i = versions.size() - 1; i >= 0; i--) {
            TableVersion candidate = versions.get(i);
            if (candidate.schema().equals(schema)
                    && candidate.extras().equals(extras)
                    && versions.stream().noneMatch(other -> separates(other, candidate, rows, strictTies))) {
                return candidate;
            }
        }
        return null;
    }

    /** Whether {@code ddl} lies between the start of {@code candidate} and the rows, in their source's history. */
    private static boolean separates(TableVersion ddl, TableVersion candidate, RowPeriod rows, boolean strictTies) {
        if (rows.sourceTable().isEmpty()
                || !ddl.sourceTable().equals(rows.sourceTable())
                || ddl.schema().equals(candidate.schema())) {
            return false;
        }
        // On a tie, the DDL was before the rows if their own partition has already shown its version.
        boolean tie = ddl.firstRowMillis() == rows.lastMillis();
        boolean beforeRows = tie ? ddl.number() <= rows.versionSeen() : ddl.firstRowMillis() < rows.lastMillis();
        // A DDL after the candidate's start separates it from later rows. One before its start separates it from rows
        // that are earlier than that DDL, as those of a lagging partition are.
        return candidate.isBefore(ddl) ? beforeRows : !beforeRows && (strictTies || !tie);
    }
}
