package dev.landfall.cli.verify;

import dev.landfall.cli.verify.TableReport.Fault;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks one table's files against each other: none lost between two, and no offsets landed twice. */
final class SequenceCheck {
    private SequenceCheck() {}

    /** The oldest file of a folder may name any other, since loaders delete what they have loaded. */
    static List<Fault> chainBreaks(List<CheckedFile> files) {
        List<CheckedFile> byName = new ArrayList<>(files);
        byName.sort(Comparator.comparing(CheckedFile::name));
        Map<String, CheckedFile> lastOfSeries = new HashMap<>();
        List<Fault> faults = new ArrayList<>();
        for (CheckedFile file : byName) {
            // Each layout has its own series of names in a folder.
            String series = file.tableFolder() + file.dataKey().equals(file.tableFolder() + file.name());
            CheckedFile before = file.dataKey().endsWith(".dfm") ? null : lastOfSeries.put(series, file);
            CheckedFile.Lineage lineage = file.lineage();
            if (before == null || lineage == null || before.dataKey().equals(file.tableFolder() + lineage.previous())) {
                continue;
            }
            if (lineage.previous() != null) {
                faults.add(new Fault(
                        file.dataKey(),
                        "the chain is broken: its previous file is " + lineage.previous() + ", but it follows "
                                + before.name()));
            } else if (before.lineage() != null) {
                faults.add(new Fault(
                        file.dataKey(),
                        "the chain is broken: it has no previous file, but it follows " + before.name()
                                + "; the table's ledger was probably deleted"));
            }
        }
        return faults;
    }

    /** The files of one batch may interleave their offsets. Those of different batches may not. */
    static List<Fault> overlaps(List<CheckedFile> files) {
        record Range(CheckedFile file, String batch, CheckedFile.Offsets offsets) {}
        List<Range> ranges = new ArrayList<>();
        for (CheckedFile file : files) {
            CheckedFile.Lineage lineage = file.lineage();
            if (lineage != null) {
                lineage.offsets().forEach(offsets -> ranges.add(new Range(file, lineage.batch(), offsets)));
            }
        }
        ranges.sort(Comparator.comparingLong(range -> range.offsets().first()));
        Map<String, Range> furthestOfStream = new HashMap<>();
        List<Fault> faults = new ArrayList<>();
        for (Range range : ranges) {
            CheckedFile.Offsets offsets = range.offsets();
            Range furthest = furthestOfStream.getOrDefault(offsets.stream(), range);
            if (!furthest.batch().equals(range.batch())
                    && offsets.first() <= furthest.offsets().last()) {
                faults.add(new Fault(
                        range.file().dataKey(),
                        "its offsets " + offsets.first() + " to " + offsets.last() + " of " + offsets.stream()
                                + " overlap those of " + furthest.file().dataKey()));
            }
            furthestOfStream.put(
                    offsets.stream(), offsets.last() >= furthest.offsets().last() ? range : furthest);
        }
        return faults;
    }
}
