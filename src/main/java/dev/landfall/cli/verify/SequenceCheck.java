package dev.landfall.cli.verify;

import dev.landfall.cli.verify.TableReport.FileFault;
import dev.landfall.destination.landing.Dfm;
import dev.landfall.destination.landing.Dfm.DfmOffsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks one table's files against each other: none lost between two, and no offsets landed twice. */
final class SequenceCheck {
    private SequenceCheck() {}

    /**
     * Finds files whose .dfm names another previous file than the one before them. The oldest file that is left is not
     * checked, since loaders delete what they have loaded.
     */
    static List<FileFault> chainBreaks(List<CheckedFile> files) {
        List<CheckedFile> byName = files.stream()
                .map(file -> Map.entry(file.nameInSeries(), file))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
        Map<List<Object>, CheckedFile> lastOfSeries = new HashMap<>();
        List<FileFault> faults = new ArrayList<>();
        for (CheckedFile file : byName) {
            String folder = Dfm.tableFolder(file.dataKey());
            // Each layout counts its names apart.
            List<Object> series = List.of(folder, file.dataKey().equals(folder + file.name()), file.isInLoadFolder());
            CheckedFile before = Dfm.isDfm(file.dataKey()) ? null : lastOfSeries.put(series, file);
            CheckedFile.Lineage lineage = file.lineage();
            if (before == null || lineage == null || isNamed(before, folder, lineage.previous())) {
                continue;
            }
            if (lineage.previous() != null) {
                faults.add(new FileFault(
                        file.dataKey(),
                        "the chain is broken: its previous file is " + lineage.previous() + ", but it follows "
                                + before.nameInSeries()));
            } else if (before.lineage() != null) {
                faults.add(new FileFault(
                        file.dataKey(),
                        "the chain is broken: it has no previous file, but it follows " + before.nameInSeries()
                                + "; the table's ledger was probably deleted"));
            }
        }
        return faults;
    }

    /** If the check was pointed at one load's folder, its files' keys lack that folder. */
    private static boolean isNamed(CheckedFile file, String folder, @Nullable String path) {
        return path != null
                && (file.dataKey().equals(folder + path) || path.equals(Dfm.loadFolder(path) + file.dataKey()));
    }

    /** The files of one batch may interleave their offsets. Those of different batches may not. */
    static List<FileFault> overlaps(List<CheckedFile> files) {
        record LandedOffsets(CheckedFile file, String batch, DfmOffsets offsets) {}
        List<LandedOffsets> ranges = new ArrayList<>();
        for (CheckedFile file : files) {
            CheckedFile.Lineage lineage = file.lineage();
            if (lineage != null) {
                lineage.sources().forEach(offsets -> ranges.add(new LandedOffsets(file, lineage.batch(), offsets)));
            }
        }
        ranges.sort(Comparator.comparingLong(range -> range.offsets().firstOffset()));
        Map<String, LandedOffsets> furthestOfStream = new HashMap<>();
        List<FileFault> faults = new ArrayList<>();
        for (LandedOffsets range : ranges) {
            DfmOffsets offsets = range.offsets();
            LandedOffsets furthest = furthestOfStream.getOrDefault(offsets.stream(), range);
            if (!furthest.batch().equals(range.batch())
                    && offsets.firstOffset() <= furthest.offsets().lastOffset()) {
                faults.add(new FileFault(
                        range.file().dataKey(),
                        "its offsets " + offsets.firstOffset() + " to " + offsets.lastOffset() + " of "
                                + offsets.stream() + " overlap those of "
                                + furthest.file().dataKey()));
            }
            furthestOfStream.put(
                    offsets.stream(), offsets.lastOffset() >= furthest.offsets().lastOffset() ? range : furthest);
        }
        return faults;
    }
}
