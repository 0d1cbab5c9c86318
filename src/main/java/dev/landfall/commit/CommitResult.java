package dev.landfall.commit;

/**
 * What became of a batch.
 *
 * @param spooledBytes the share of {@code Batch.byteCount} that went into the files
 */
public record CommitResult(Records records, int files, long storedBytes, long spooledBytes, int lostRaces) {

    /** @param leftOut tombstones that only repeated a delete */
    public record Records(long landed, long repeats, long leftOut) {}
}
