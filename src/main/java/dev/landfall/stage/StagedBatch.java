package dev.landfall.stage;

import dev.landfall.commit.CommitResult;
import dev.landfall.stage.schema.InferredSchema;
import dev.landfall.table.KafkaPartition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A batch that is encoded and uploaded, and is valid for as long as the ledger agrees with the one it was made from.
 *
 * @param path its staging folder, ending in a slash
 * @param inferred the widened columns, if any of its rows land in inferred ones
 */
public record StagedBatch(
        String path,
        List<WrittenFile> files,
        Map<KafkaPartition, Mark> marks,
        @Nullable InferredSchema inferred,
        CommitResult.Records records) {}
