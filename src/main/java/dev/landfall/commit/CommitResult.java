package dev.landfall.commit;

import dev.landfall.stage.StagedBatch;

/**
 * What became of a batch.
 *
 * @param spooledBytes the share of {@link Batch#byteCount} that went into the files
 * @param lostRaces how often the ledger's swap had to be tried again
 */
public record CommitResult(
        StagedBatch.RecordCounts records, int files, long storedBytes, long spooledBytes, int lostRaces) {}
