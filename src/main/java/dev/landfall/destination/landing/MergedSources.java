package dev.landfall.destination.landing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.base.Warnings;
import dev.landfall.commit.Ledger;
import dev.landfall.json.JsonTrees;
import dev.landfall.row.RowShape;
import dev.landfall.stage.StagedBatch;
import dev.landfall.table.KafkaColumn;
import dev.landfall.table.Operation;
import dev.landfall.table.Origin;
import dev.landfall.table.TableName;
import java.util.List;

/**
 * Keeps in the ledger whether a table's changes come from several source tables, and warns once of what a loader would
 * then get wrong.
 */
final class MergedSources {
    /** The ledger's part for the last two source tables whose changes landed, the later one last. */
    private static final String SOURCES = "sources";

    private final Warnings warnings;
    private final String shardFields;

    MergedSources(Warnings warnings, String shardFields) {
        this.warnings = warnings;
        this.shardFields = shardFields;
    }

    /**
     * Notes the batch's source tables in the ledger, where tasks that read other sources find them.
     *
     * @return whether the table merges several
     */
    boolean note(StagedBatch batch, Ledger next) {
        TableName table = batch.table();
        for (RowShape shape : batch.shapes()) {
            if (shape.role() != RowShape.Role.PLAIN && !shape.isKeyOnly()) {
                noteSource(table, shape, next);
            }
        }
        JsonNode sources = next.ownPart(SOURCES);
        if (sources.size() > 1
                && batch.files().stream()
                        .anyMatch(file -> file.rows().operations().containsKey(Operation.TRUNCATE))) {
            warnings.once(
                    "truncate of " + table,
                    () -> merges(table, sources) + ", and one of its sources sent a truncate. A loader would empty the"
                            + " whole table: load the other sources again.");
        }
        return sources.size() > 1;
    }

    private void noteSource(TableName table, RowShape shape, Ledger next) {
        String source = shape.origin().path();
        JsonNode known = next.ownPart(SOURCES);
        if (known.isEmpty()) {
            next.putOwnPart(SOURCES, JsonTrees.MAPPER.createArrayNode().add(source));
            return;
        }
        String last = known.path(known.size() - 1).asText();
        if (Origin.isSameSource(source, last)) {
            return;
        }
        JsonNode both = JsonTrees.MAPPER.createArrayNode().add(last).add(source);
        next.putOwnPart(SOURCES, both);
        List<String> key = shape.schema().key();
        if (!key.isEmpty() && key.stream().noneMatch(MergedSources::namesSource)) {
            warnings.once(
                    "key of " + table,
                    () -> merges(table, both) + ", and its key " + key
                            + " may not say which of them a row is from. If their keys can be"
                            + " equal, a loader would keep only one of the rows. Add kafka__topic, or the field that the router"
                            + " adds to keys, such as " + shardFields + ", to table.primary.key.");
        }
    }

    private static String merges(TableName table, JsonNode sources) {
        return "Table " + table + " merges " + sources.path(0).asText() + " and "
                + sources.path(1).asText();
    }

    /** The fields that producers add to name a row's source begin with two underscores. */
    private static boolean namesSource(String column) {
        return column.startsWith("__") || column.equals(KafkaColumn.TOPIC_NAME);
    }
}
