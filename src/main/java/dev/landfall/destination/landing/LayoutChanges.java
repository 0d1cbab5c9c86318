package dev.landfall.destination.landing;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.landfall.base.Warnings;
import dev.landfall.commit.Ledger;
import dev.landfall.stage.StagedBatch;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Warns when a table that has files gets another layout, or other partition folders. */
record LayoutChanges(Warnings warnings, LandingOptions options) {
    /** The ledger's part for the last batch's layout. Release 3f0f658 does not keep it. */
    private static final String LAYOUT = "layout";

    /** To be called before the batch's names are reserved. */
    void note(StagedBatch batch, Ledger next) {
        if (batch.files().isEmpty()) {
            return;
        }
        String now = describe(options.layout(), options.partitionBy());
        String before = next.ownPart(LAYOUT).isTextual() ? next.ownPart(LAYOUT).asText() : otherInNames(batch, next);
        if (before != null && !before.equals(now)) {
            warnings.once("Table " + batch.table() + " has landed files with " + before + ", and now gets " + now
                    + ". Readers of its folder will find both, and most engines refuse that or miss rows. Move the earlier"
                    + " files away, or land in a new table or target.url. landfall verify shows which files differ."
                    + (options.layout() == LandingLayout.SNAPSHOTS
                            ? " Take a new snapshot too: until then, the newest load lacks the earlier rows."
                            : ""));
        }
        next.putOwnPart(LAYOUT, TextNode.valueOf(now));
    }

    /** What the last names that were given out show of a layout other than the batch's, if anything. */
    private @Nullable String otherInNames(StagedBatch batch, Ledger ledger) {
        String ownKeys = Dfm.folderKeys(batch.files().get(0).group().partition().hiveFolders(Set.of()));
        for (LandingLayout layout : LandingLayout.values()) {
            for (FileSeries series : FileSeries.values()) {
                String last = FileNames.lastFile(ledger, layout, series);
                if (last != null
                        && (layout != options.layout() || !Dfm.folderKeys(last).equals(ownKeys))) {
                    return Dfm.describeLayout(layout, last);
                }
            }
        }
        return null;
    }

    private static String describe(LandingLayout layout, String partitionBy) {
        return layout.asSetting() + (partitionBy.isEmpty() ? "" : " and partition.by=" + partitionBy);
    }
}
