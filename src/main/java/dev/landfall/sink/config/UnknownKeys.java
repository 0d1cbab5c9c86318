package dev.landfall.sink.config;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Finds keys that Connect would silently ignore, though the user plainly meant one of ours. */
final class UnknownKeys {
    private static final int MAX_TYPO_EDITS = 2;
    private static final Map<String, String> OF_CONFLUENTS_SINK = Map.ofEntries(
            Map.entry("s3.bucket.name", SettingNames.TARGET_URL),
            Map.entry("topics.dir", SettingNames.TARGET_URL),
            Map.entry("format.class", SettingNames.FORMAT),
            Map.entry("parquet.codec", SettingNames.COMPRESSION),
            Map.entry("s3.compression.type", SettingNames.COMPRESSION),
            Map.entry("flush.size", SettingNames.FILE_MAX_RECORDS),
            Map.entry("rotate.interval.ms", SettingNames.FILE_MAX_AGE),
            Map.entry("rotate.schedule.interval.ms", SettingNames.FILE_MAX_AGE),
            Map.entry("partitioner.class", SettingNames.PARTITION_BY),
            Map.entry("partition.field.name", SettingNames.PARTITION_BY),
            Map.entry("timezone", SettingNames.PARTITION_TIME_ZONE),
            Map.entry("store.kafka.keys", SettingNames.KAFKA_COLUMNS),
            Map.entry("store.kafka.headers", SettingNames.KAFKA_COLUMNS),
            Map.entry("store.url", "s3.endpoint"),
            Map.entry("s3.ssea.name", "s3.sse"),
            Map.entry("aws.access.key.id", "s3.access.key.id"),
            Map.entry("aws.secret.access.key", "s3.secret.access.key"));

    private UnknownKeys() {}

    /** A message for each of our keys that was meant. */
    static Map<String, String> problems(Set<String> given, Set<String> ours) {
        Map<String, String> problems = new HashMap<>();
        for (String unknown : given) {
            if (ours.contains(unknown)) {
                continue;
            }
            String nearest = ours.stream()
                    .min(Comparator.comparingInt((String key) -> edits(key, unknown)))
                    .filter(key -> edits(key, unknown) <= MAX_TYPO_EDITS)
                    .orElse(null);
            String meant = OF_CONFLUENTS_SINK.containsKey(unknown) ? OF_CONFLUENTS_SINK.get(unknown) : nearest;
            if (meant != null) {
                problems.put(
                        meant, "The setting '" + unknown + "' is unknown and would be ignored. Write '" + meant + "'.");
            }
        }
        return problems;
    }

    /** The Levenshtein distance, with case ignored. */
    private static int edits(String first, String second) {
        String a = first.toLowerCase(Locale.ROOT);
        String b = second.toLowerCase(Locale.ROOT);
        int[] row = new int[b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            int diagonal = 0;
            for (int j = 0; j <= b.length(); j++) {
                int above = row[j];
                row[j] = i == 0 || j == 0
                        ? i + j
                        : Math.min(
                                Math.min(above, row[j - 1]) + 1,
                                diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1));
                diagonal = above;
            }
        }
        return row[b.length()];
    }
}
