package dev.landfall.stage;

import dev.landfall.stage.schema.InferredSchema;
import dev.landfall.stage.schema.SchemaHistory;
import java.util.List;

/**
 * What one reading of the ledger says that a batch's files depend on.
 *
 * @param folder where batches of the ledger's epoch are staged, ending in a slash
 * @param marks one for each of {@link Batch#kafkaPartitions}, in that order
 */
public record StagingBasis(String folder, List<Mark> marks, SchemaHistory history, InferredSchema inferred) {}
