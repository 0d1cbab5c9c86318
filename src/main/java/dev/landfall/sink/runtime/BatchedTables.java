package dev.landfall.sink.runtime;

import dev.landfall.stage.StageOptions;
import dev.landfall.table.TableName;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a task keeps for each table that it batches rows for. Of the tables with no batch, only the latest are kept. */
final class BatchedTables {
    /** A table that is forgotten costs a request and a guess at its file size. */
    private static final int MAX_IDLE_TABLES = 4_096;

    static final class TableBatches {
        final TableCommitQueue queue;
        final FileSizer sizer;

        HeldBatches.@Nullable HeldBatch open;

        /** How many are sealed and not yet released. */
        int unpublished;

        /** Refusals that the table's open batch will count, or else its next. */
        long uncountedErrors;

        private TableBatches(TableCommitQueue queue, FileSizer sizer) {
            this.queue = queue;
            this.sizer = sizer;
        }
    }

    private final StageOptions options;
    private final Function<TableName, TableCommitQueue> newQueue;
    private final Map<TableName, TableBatches> tables = new HashMap<>();

    /** Longest idle first. */
    private final Set<TableName> idle = new LinkedHashSet<>();

    BatchedTables(StageOptions options, Function<TableName, TableCommitQueue> newQueue) {
        this.options = options;
        this.newQueue = newQueue;
    }

    TableBatches get(TableName name) {
        TableBatches table = tables.get(name);
        if (table == null) {
            table = new TableBatches(newQueue.apply(name), new FileSizer(options));
            tables.put(name, table);
        }
        return table;
    }

    void noteBusy(TableName name) {
        idle.remove(name);
    }

    void noteIfIdle(TableName name) {
        TableBatches table = get(name);
        if (table.open == null && table.unpublished == 0 && idle.add(name) && idle.size() > MAX_IDLE_TABLES) {
            TableName oldest = idle.iterator().next();
            idle.remove(oldest);
            tables.remove(oldest);
        }
    }
}
