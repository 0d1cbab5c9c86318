package dev.landfall.input.state;

import dev.landfall.base.BadValueException;
import dev.landfall.input.routing.SourceTable;
import dev.landfall.input.routing.TableSettings;
import dev.landfall.table.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The tables that one flat topic is known to carry. Immutable, so that an edit of the stored state may use it. */
final class TopicTables {
    /** Bounds the connector's state. A shard whose table follows from a stored one is not stored. */
    private static final int MAX_SHARDS = 5_000;

    private final TableSettings settings;
    private final List<SourceTable> tables;
    private final Map<String, SourceTable> shards = new LinkedHashMap<>();
    private final List<TableName> targets;

    TopicTables(String topic, FlatTopics state, TableSettings settings) {
        this.settings = settings;
        tables = state.tables(topic).stream()
                .map(stored -> SourceTable.ofStored(topic, stored))
                .toList();
        state.shards(topic).forEach((shard, stored) -> shards.put(shard, SourceTable.ofStored(topic, stored)));
        targets = tables.stream().map(this::target).distinct().toList();
    }

    /** Stores what a row of this table shows, unless it is known. */
    static void learn(SourceTable table, FlatTopics state, TableSettings settings) {
        TopicTables known = new TopicTables(table.topic(), state, settings);
        List<String> stored = new ArrayList<>(state.tables(table.topic()));
        if (known.lacksTable(table)) {
            stored.add(table.stored());
            state.setTables(table.topic(), stored);
        }
        if (known.lacksShard(table)) {
            state.putShard(table.topic(), table.shard(), table.stored());
        }
        state.setFlat(table.topic(), stored.get(0));
    }

    boolean lacks(SourceTable table) {
        return lacksTable(table) || lacksShard(table);
    }

    /** At most three tables are stored: two show that the topic has several, and one more a second target table. */
    private boolean lacksTable(SourceTable table) {
        return tables.stream().noneMatch(known -> isSame(known, table))
                && (tables.size() < 2 || (targets.size() < 2 && !targets.contains(target(table))));
    }

    private boolean lacksShard(SourceTable table) {
        if (table.shard().isEmpty() || shards.size() >= MAX_SHARDS) {
            return false;
        }
        SourceTable known = shards.isEmpty() ? null : byShard(table.shard());
        return known == null || !isSame(known, table);
    }

    private boolean isSame(SourceTable a, SourceTable b) {
        return a.db().equals(b.db()) && a.name().equals(b.name()) && target(a).equals(target(b));
    }

    /** A stored table has no target if the settings have changed to need a name that it lacks. */
    private TableName target(SourceTable table) {
        try {
            return settings.target(table);
        } catch (BadValueException noName) {
            return table.name();
        }
    }

    boolean isEmpty() {
        return tables.isEmpty();
    }

    boolean hasSeveralTables() {
        return tables.size() > 1;
    }

    List<TableName> targets() {
        return targets;
    }

    /** The one that was stored first. */
    SourceTable first() {
        return tables.get(0);
    }

    /** The table of a shard, or null if neither a row nor the parts of the shard's name show it. */
    @Nullable
    SourceTable byShard(String shard) {
        SourceTable table = shards.get(shard);
        String[] parts = shard.split("\\.", -1);
        for (Iterator<Map.Entry<String, SourceTable>> examples =
                        shards.entrySet().iterator();
                table == null && examples.hasNext(); ) {
            Map.Entry<String, SourceTable> example = examples.next();
            table = byAnalogy(parts, example.getKey().split("\\.", -1), example.getValue());
        }
        return table != null || !shards.isEmpty() || isEmpty() ? table : withNoExample(parts);
    }

    /**
     * A shard's name is usually its server, its schema (for MySQL, its database) and its table. So if {@code
     * shop.s1.orders} is the table {@code orders} of database {@code s1}, then {@code shop.s2.items} is {@code items} of
     * {@code s2}.
     */
    private static @Nullable SourceTable byAnalogy(String[] parts, String[] example, SourceTable like) {
        int last = parts.length - 1;
        if (last < 1 || example.length != parts.length || !Arrays.equals(parts, 0, last - 1, example, 0, last - 1)) {
            return null;
        }
        boolean namesTable = like.table().equals(example[last]);
        if (!namesTable && !like.isNamedAfterTopic()) {
            return null;
        }
        boolean namesSchema = like.schema().equals(example[last - 1]);
        boolean namesDb = !namesSchema && like.db().equals(example[last - 1]);
        return SourceTable.ofFlat(
                like.topic(),
                namesDb ? parts[last - 1] : like.db(),
                namesSchema ? parts[last - 1] : like.schema(),
                namesTable ? parts[last] : like.table(),
                like.record());
    }

    /**
     * With no stored shard to go by, {@code s2} in {@code shop.s2.items} may be a database or a schema. Null if the two
     * readings give different target tables.
     */
    private @Nullable SourceTable withNoExample(String[] parts) {
        SourceTable like = first();
        if (parts.length < 2) {
            return null;
        }
        String namespace = parts[parts.length - 2];
        String schema = like.schema().isEmpty() ? "" : namespace;
        String table = like.isNamedAfterTopic() ? like.table() : parts[parts.length - 1];
        SourceTable guess = SourceTable.ofFlat(like.topic(), like.db(), schema, table, like.record());
        SourceTable rival = SourceTable.ofFlat(like.topic(), namespace, schema, table, like.record());
        return like.db().isEmpty() || !schema.isEmpty() || target(guess).equals(target(rival)) ? guess : null;
    }

    /** Whether every table that the topic might yet show lands in one table, as with a fixed {@code table.name}. */
    boolean hasFixedTarget() {
        SourceTable like = first();
        UnaryOperator<String> other = name -> name.isEmpty() ? "" : name + "?";
        String table = like.isNamedAfterTopic() ? like.table() : other.apply(like.table());
        return targets.size() == 1
                && targets.contains(target(SourceTable.ofFlat(
                        like.topic(), other.apply(like.db()), other.apply(like.schema()), table, like.record())));
    }
}
