package dev.landfall.input;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What each topic last carried. A null value has no shape, so it follows that. Since a flat stream's null value is a
 * delete, flat topics are also stored in the target, as a hint for tasks that have seen no row of theirs yet.
 */
public final class TopicMemory {
    private static final String SEPARATOR = "\n";
    private static final String NOT_FLAT = "";

    /** @param flatTable null unless the topic is a flat change stream */
    record Last(@Nullable SourceTable flatTable) {}

    private static final Last OTHER = new Last(null);

    private final Map<String, Last> lastOfTopic = new HashMap<>();
    private final Map<String, String> newHints = new HashMap<>();
    private @Nullable String lastOtherTopic;

    /** Takes stored hints for the topics that this task has not seen. */
    public void addHints(Map<String, String> hints) {
        hints.forEach((topic, hint) -> {
            String[] parts = hint.split(SEPARATOR, 4);
            if (parts.length == 4) {
                lastOfTopic.putIfAbsent(
                        topic, new Last(SourceTable.ofFlat(topic, parts[1], parts[2], parts[3], parts[0])));
            }
        });
    }

    /** The hints to store, each given once. */
    public Map<String, String> takeNewHints() {
        Map<String, String> taken = Map.copyOf(newHints);
        newHints.clear();
        return taken;
    }

    @Nullable
    Last last(String topic) {
        return lastOfTopic.get(topic);
    }

    void sawFlat(SourceTable table) {
        lastOtherTopic = null;
        Last before = lastOfTopic.put(table.topic(), new Last(table));
        if (before == null || before.flatTable() == null) {
            newHints.put(
                    table.topic(), String.join(SEPARATOR, table.record(), table.db(), table.schema(), table.table()));
        }
    }

    void sawOther(String topic) {
        if (topic.equals(lastOtherTopic)) {
            return;
        }
        lastOtherTopic = topic;
        Last before = lastOfTopic.put(topic, OTHER);
        if (before != null && before.flatTable() != null) {
            newHints.put(topic, NOT_FLAT);
        }
    }
}
