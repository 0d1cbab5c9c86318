package dev.landfall.commit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.input.state.FlatTopics;
import dev.landfall.store.Retrier;
import dev.landfall.store.RetryingStore;
import dev.landfall.table.PathNames;
import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What the target remembers of a connector: the generation of each partition, which rises when its offsets are altered
 * on purpose, and what tombstones need to know of its {@link FlatTopics}.
 */
public final class ConnectorState {
    private static final String ALL = "generation";
    private static final String PARTITIONS = "partitionRaises";

    private final ObjectNode json;

    private ConnectorState(ObjectNode json) {
        this.json = json;
    }

    public static ConnectorState read(RetryingStore target, String connector) {
        return new ConnectorState(readChecked(target, connector).json());
    }

    /** Raises the generation of the given partitions, by topic, or of all if none is given. */
    public static void raise(
            RetryingStore target, String connector, Map<String, ? extends Collection<Integer>> partitions) {
        update(target, connector, json -> {
            if (partitions.isEmpty()) {
                json.put(ALL, json.path(ALL).asLong() + 1);
            }
            partitions.forEach((topic, numbers) -> {
                ObjectNode raises = json.withObjectProperty(PARTITIONS).withObjectProperty(topic);
                numbers.forEach(number -> raises.put(
                        number.toString(), raises.path(number.toString()).asLong() + 1));
            });
        });
    }

    /**
     * Edits the flat topics, and gives the state as it then stands. If offsets were altered since {@code basis}, the edit
     * is about other records, and is left out.
     */
    public static ConnectorState editFlatTopics(
            RetryingStore target, String connector, ConnectorState basis, Consumer<FlatTopics> edit) {
        return update(target, connector, json -> {
            if (new ConnectorState(json).hasGenerationsOf(basis)) {
                edit.accept(new FlatTopics(json));
            }
        });
    }

    public long generation(String topic, int partition) {
        return json.path(ALL).asLong()
                + json.path(PARTITIONS)
                        .path(topic)
                        .path(Integer.toString(partition))
                        .asLong();
    }

    public boolean hasGenerationsOf(ConnectorState other) {
        return json.path(ALL).asLong() == other.json.path(ALL).asLong()
                && json.path(PARTITIONS).equals(other.json.path(PARTITIONS));
    }

    public FlatTopics flatTopics() {
        return new FlatTopics(json).copy();
    }

    public static String key(String connector) {
        return RetryingStore.STATE + "connectors/" + PathNames.of(connector) + ".json";
    }

    /** A change whose first try won unseen is made twice, which does no harm to either kind of change. */
    private static ConnectorState update(RetryingStore target, String connector, Consumer<ObjectNode> change) {
        Retrier.Tries tries = target.retrier().tries();
        RetryingStore.State state;
        do {
            state = readChecked(target, connector);
            state.json().put(ALL, state.json().path(ALL).asLong());
            change.accept(state.json());
        } while (!target.tryReplace(key(connector), state.version(), state.json(), tries));
        return new ConnectorState(state.json());
    }

    private static RetryingStore.State readChecked(RetryingStore target, String connector) {
        RetryingStore.State state = target.readState(key(connector));
        try {
            if (state.version() != null) {
                StateJson.number(state.json(), ALL);
            }
            for (JsonNode raises : state.json().path(PARTITIONS)) {
                raises.fieldNames().forEachRemaining(partition -> StateJson.number(raises, partition));
            }
        } catch (IllegalArgumentException e) {
            throw StateJson.damaged(target.pathOf(key(connector)), e.getMessage(), e);
        }
        return state;
    }
}
