package dev.landfall.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;

/** What loaders rely on beyond delivery, in the names, times and sequence numbers of one table's files. */
final class LoaderRules {
    private static final DateTimeFormatter CHANGE_NAME = DateTimeFormatter.ofPattern("uuuuMMdd-HHmmssSSS");

    /** A data file and its .dfm. */
    record Published(String key, String data, JsonNode dfm) {
        String table() {
            return key.replaceFirst("(__ct)?/.*", "");
        }

        /** Empty unless the layout has a folder for each load. */
        String load() {
            return key.contains("/snapshot=") ? key.split("/")[1] : "";
        }

        String name() {
            return dfm.at("/fileInfo/name").asText();
        }

        boolean hasChanges() {
            return key.contains("__ct/");
        }

        boolean endsLoadFiles() {
            return dfm.at("/landfallInfo/lastSnapshotRow").asBoolean();
        }

        LocalDateTime time(String which) {
            return LocalDateTime.parse(
                    dfm.at("/fileInfo/" + which + "WriteTimestamp").asText());
        }
    }

    private LoaderRules() {}

    /** @param files in the order in which they appeared */
    static void check(List<Published> files, boolean ordered) {
        for (boolean changes : new boolean[] {false, true}) {
            checkTimesRise(files.stream()
                    .filter(file -> file.hasChanges() == changes)
                    .sorted(Comparator.comparing(Published::load).thenComparing(Published::name))
                    .toList());
        }
        if (ordered) {
            checkChangesFollowLoads(files);
        }
        if (!files.get(0).load().isEmpty()) {
            checkLoadsAreWhole(files);
            checkSequenceRises(files);
        }
    }

    private static void checkTimesRise(List<Published> series) {
        for (int i = 1; i < series.size(); i++) {
            for (String which : List.of("start", "end")) {
                Promises.require(
                        series.get(i).time(which).isAfter(series.get(i - 1).time(which)),
                        "of times: they do not rise with the names",
                        series.get(i).key());
            }
        }
    }

    private static void checkChangesFollowLoads(List<Published> files) {
        LocalDateTime loadStart = LocalDateTime.MIN;
        LocalDateTime changeName = LocalDateTime.MIN;
        for (Published file : files) {
            if (file.hasChanges()) {
                changeName = LocalDateTime.parse(file.name(), CHANGE_NAME);
                Promises.require(
                        changeName.withNano(0).isAfter(loadStart),
                        "of times: changes are named in their load's second",
                        file.key());
            } else {
                loadStart = file.time("start");
                Promises.require(
                        !loadStart.isBefore(changeName), "of times: a load starts before older changes", file.key());
            }
        }
    }

    private static void checkLoadsAreWhole(List<Published> files) {
        Published lastOfLoad = null;
        int number = 0;
        for (Published file : files) {
            boolean sameLoad = lastOfLoad != null && lastOfLoad.load().equals(file.load());
            if (file.hasChanges()) {
                Promises.require(
                        sameLoad && lastOfLoad.endsLoadFiles(),
                        "of loads: changes came before their load's last file",
                        file.key());
            } else {
                number = sameLoad ? number + 1 : 1;
                Promises.require(
                        file.name().equals("LOAD%08X".formatted(number)), "of loads: the counter is wrong", file.key());
                lastOfLoad = file;
            }
        }
    }

    /** A change's line begins with its quoted sequence number. */
    private static void checkSequenceRises(List<Published> files) {
        String highest = "";
        boolean afterBeforeImage = false;
        for (Published file : files.stream().filter(Published::hasChanges).toList()) {
            for (String line : file.data().lines().skip(1).toList()) {
                String sequence = line.substring(0, line.indexOf(','));
                int order = sequence.compareTo(highest);
                Promises.require(afterBeforeImage ? order == 0 : order > 0, "of sequence: it does not rise", line);
                highest = sequence;
                afterBeforeImage = line.matches(".*:1:\\d+>.*");
            }
        }
    }
}
