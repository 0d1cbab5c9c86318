package dev.landfall.stage;

import dev.landfall.commit.Landed;
import dev.landfall.table.Source;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A batch that is encoded and uploaded, and is valid for as long as the ledger agrees with the one it was made from.
 *
 * @param path its staging folder, ending in a slash
 * @param inferred the widened columns, if any of its rows land in inferred ones
 */
public record Staged(
        String path,
        List<StagedFile> files,
        Map<Source, Mark> marks,
        @Nullable Inferred inferred,
        Landed.Records records) {}
