package dev.landfall.destination.landing;

import dev.landfall.commit.Ledger;
import dev.landfall.row.RowShape;
import dev.landfall.spool.Batch;
import dev.landfall.stage.WrittenFile;
import dev.landfall.table.KafkaColumn;
import dev.landfall.table.Operation;
import dev.landfall.table.TableName;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notices when changes of several source tables land in one table, and warns once of what a loader would get wrong. */
public final class LoaderWarnings {
    private static final Logger LOG = LoggerFactory.getLogger(LoaderWarnings.class);

    private final TableName table;
    private boolean warnedOfKey;
    private boolean warnedOfTruncate;

    public LoaderWarnings(TableName table) {
        this.table = table;
    }

    /** Notes the batch's sources in the ledger, where the tasks that read the others find them. */
    public void check(Batch batch, List<WrittenFile> files, Ledger ledger) {
        for (Batch.Slot slot : batch.slots()) {
            RowShape shape = slot.shape();
            if (shape.role() != RowShape.Role.PLAIN && shape.form() != RowShape.Form.KEY_ONLY) {
                note(shape, ledger);
            }
        }
        List<String> sources = ledger.sources();
        if (!warnedOfTruncate
                && sources.size() > 1
                && files.stream().anyMatch(file -> file.operations.containsKey(Operation.TRUNCATE))) {
            warnedOfTruncate = true;
            LOG.warn(
                    "Table {} merges {} and {}, and one of its sources sent a truncate. A loader would empty the"
                            + " whole table: load the other sources again.",
                    table,
                    sources.get(0),
                    sources.get(1));
        }
    }

    private void note(RowShape shape, Ledger ledger) {
        String source = shape.origin().source();
        List<String> known = ledger.sources();
        if (known.isEmpty()) {
            ledger.putSources(List.of(source));
            return;
        }
        String last = known.get(known.size() - 1);
        // A record with no key, such as a truncate, lacks the last part of its source's path.
        if ((last + "/").startsWith(source + "/") || source.startsWith(last + "/")) {
            return;
        }
        ledger.putSources(List.of(last, source));
        List<String> key = shape.structure().key();
        if (!warnedOfKey && !key.isEmpty() && key.stream().noneMatch(LoaderWarnings::namesSource)) {
            warnedOfKey = true;
            LOG.warn(
                    "Table {} merges {} and {}, and its key {} may not say which of them a row is from. If their keys"
                            + " can be equal, a loader would keep only one of the rows. Add kafka__topic, or the"
                            + " field that the router adds to keys, such as __dbz__sourceIdentifier or"
                            + " __dbz__physicalTableIdentifier, to table.primary.key.",
                    table,
                    last,
                    source,
                    key);
        }
    }

    /** The router's identifier and the fields that flattening adds begin with two underscores. */
    private static boolean namesSource(String column) {
        return column.startsWith("__") || column.equals(KafkaColumn.TOPIC_NAME);
    }
}
