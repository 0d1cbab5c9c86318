package dev.landfall.sink.runtime;

import dev.landfall.commit.CommitResult;
import dev.landfall.spool.Batch;
import dev.landfall.stage.StageOptions;

/** Says when one table's batch would fill a file, from how well the table's earlier files compressed. */
final class FileSizer {
    private final long maxFileBytes;
    private double storedPerSpooledByte;
    private boolean measured;

    FileSizer(StageOptions options) {
        maxFileBytes = options.maxFileBytes();
        storedPerSpooledByte = options.format().typicalRatio();
    }

    boolean fillsFile(Batch batch) {
        return batch.mostBytesOfSlot() * storedPerSpooledByte >= maxFileBytes;
    }

    /** Whether the estimate comes from a file of at least half the full size. Until then it is a guess. */
    boolean isMeasured() {
        return measured;
    }

    /**
     * A small file is mostly header and footer, so it teaches nothing, unless the guess took it for a full one.
     *
     * @param sealedByGuess whether the batch was sealed as full before {@link #isMeasured}
     */
    void learn(CommitResult result, boolean sealedByGuess) {
        boolean telling = result.storedBytes() >= maxFileBytes / 4
                || (sealedByGuess && result.records().repeats() == 0);
        if (result.spooledBytes() > 0 && telling) {
            storedPerSpooledByte = (double) result.storedBytes() / result.spooledBytes();
            measured |= result.storedBytes() >= maxFileBytes / 2;
        }
    }
}
