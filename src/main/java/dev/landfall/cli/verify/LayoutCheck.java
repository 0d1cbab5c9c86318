package dev.landfall.cli.verify;

import dev.landfall.base.Plurals;
import dev.landfall.cli.verify.TableReport.FileFault;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks that one table's files all landed with the same {@code layout} and {@code partition.by}. */
final class LayoutCheck {
    private LayoutCheck() {}

    /** One fault for each arrangement but the commonest. */
    static List<FileFault> mixtures(List<CheckedFile> files) {
        List<FileFault> ofPaths = mixtures(files, CheckedFile.Arrangement::layout);
        // Folders of one name can stand for different things, such as a day and then a month.
        return !ofPaths.isEmpty()
                ? ofPaths
                : mixtures(files, each -> each.partitionBy() == null ? null : "partition.by=" + each.partitionBy());
    }

    private static List<FileFault> mixtures(
            List<CheckedFile> files, Function<CheckedFile.Arrangement, @Nullable String> describe) {
        Map<String, List<String>> keysOfKind = new TreeMap<>();
        for (CheckedFile file : files) {
            String kind = file.arrangement() == null ? null : describe.apply(file.arrangement());
            if (kind != null) {
                keysOfKind.computeIfAbsent(kind, unused -> new ArrayList<>()).add(file.dataKey());
            }
        }
        List<Map.Entry<String, List<String>>> commonestFirst = keysOfKind.entrySet().stream()
                .sorted(Comparator.comparingInt(kind -> -kind.getValue().size()))
                .toList();
        return commonestFirst.stream()
                .skip(1)
                .map(kind -> new FileFault(
                        Collections.min(kind.getValue()),
                        "the table mixes layouts: it has " + summary(kind) + ", like this one, and "
                                + summary(commonestFirst.get(0)) + "; move one kind out of its folder"))
                .toList();
    }

    private static String summary(Map.Entry<String, List<String>> kind) {
        return Plurals.count(kind.getValue().size(), "file") + " with " + kind.getKey();
    }
}
