package dev.landfall.commit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.base.DeliveryException;
import dev.landfall.destination.landing.LandingLayout;
import dev.landfall.destination.landing.TableVersions;
import dev.landfall.stage.Mark;
import dev.landfall.stage.schema.InferredSchema;
import dev.landfall.store.Retrier;
import dev.landfall.store.RetryingStore;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.Origin;
import dev.landfall.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a table's ledger, the only object on which tasks must agree. Edit a {@link #copy}, then {@link
 * #tryWrite} it: that succeeds only if nobody has written since this reading.
 */
public final class Ledger {
    private static final String EPOCH = "epoch";
    private static final String MARKS = "marks";
    private static final String PENDING = "pending";
    private static final String VERSIONS = "versions";
    private static final String NAMES = "names";
    private static final String INFERRED = "inferred";
    private static final String SOURCES = "sources";

    private final RetryingStore target;
    private final String key;
    private final ObjectNode json;
    private final @Nullable String version;

    private Ledger(RetryingStore target, String key, ObjectNode json, @Nullable String version) {
        this.target = target;
        this.key = key;
        this.json = json;
        this.version = version;
    }

    public static Ledger read(RetryingStore target, String tableFolder) {
        String key = RetryingStore.STATE + "ledgers/" + tableFolder + ".json";
        RetryingStore.State state = target.readState(key);
        ObjectNode json = state.json();
        if (state.version() == null) {
            json.put("revision", 0).put(EPOCH, 0);
            json.putObject(NAMES);
            json.putObject(MARKS);
            json.putArray(PENDING);
            json.putArray(VERSIONS);
        }
        Ledger ledger = new Ledger(target, key, json, state.version());
        try {
            ledger.check();
        } catch (IllegalArgumentException e) {
            throw StateJson.damaged(target.pathOf(key), e.getMessage(), e);
        }
        return ledger;
    }

    /** Reads every part once, so that damage is never taken for a table in which nothing has landed. */
    private void check() {
        StateJson.number(json, "revision");
        StateJson.number(json, EPOCH);
        if (!json.path(MARKS).isObject()
                || !json.path(NAMES).isObject()
                || !json.path(PENDING).isArray()
                || !json.path(VERSIONS).isArray()) {
            throw new IllegalArgumentException("its marks, names, pending batches or versions are missing");
        }
        json.path(MARKS).forEach(topics -> topics.forEach(partitions -> partitions.forEach(Mark::fromJson)));
        json.path(NAMES).forEach(series -> StateJson.number(series, "last"));
        pending();
        versions();
        inferred();
    }

    Ledger copy() {
        return new Ledger(target, key, json.deepCopy(), version);
    }

    boolean tryWrite(Retrier.Tries tries) {
        return target.tryReplace(key, version, json, tries);
    }

    public long epoch() {
        return json.path(EPOCH).asLong();
    }

    void raiseEpoch() {
        json.put(EPOCH, epoch() + 1);
    }

    public @Nullable Mark mark(String connector, KafkaPartition source) {
        JsonNode mark = json.path(MARKS).path(connector).path(source.topic()).get(Integer.toString(source.partition()));
        return mark == null ? null : Mark.fromJson(mark);
    }

    void putMark(String connector, KafkaPartition source, Mark mark) {
        mark.writeTo(json.withObjectProperty(MARKS)
                .withObjectProperty(connector)
                .withObjectProperty(source.topic())
                .withObjectProperty(Integer.toString(source.partition())));
    }

    List<PendingBatch> pending() {
        List<PendingBatch> batches = new ArrayList<>();
        json.path(PENDING).forEach(entry -> batches.add(PendingBatch.fromJson(entry)));
        return batches;
    }

    void addPending(PendingBatch batch) {
        batch.writeTo(json.withArrayProperty(PENDING).addObject());
    }

    void removePending(Set<String> paths) {
        json.withArrayProperty(PENDING)
                .removeIf(entry -> paths.contains(entry.path("path").asText()));
    }

    public TableVersions versions() {
        return new TableVersions(json.withArrayProperty(VERSIONS));
    }

    /** The last name given out in each series of {@link LandingLayout}. */
    ObjectNode names() {
        return json.withObjectProperty(NAMES);
    }

    public InferredSchema inferred() {
        return json.has(INFERRED) ? InferredSchema.fromJson(json.get(INFERRED)) : InferredSchema.NOTHING;
    }

    void putInferred(InferredSchema inferred) {
        inferred.writeTo(json.withObjectProperty(INFERRED));
    }

    /** The last two source tables whose changes landed, the later one last. */
    public List<String> sources() {
        return json.path(SOURCES).valueStream().map(JsonNode::asText).toList();
    }

    public void putSources(List<String> sources) {
        sources.forEach(json.putArray(SOURCES)::add);
    }

    /** Binds the folder to a table and a source database, unless it is bound already to others. */
    void claim(TableName table, Origin origin) {
        TableName owner = new TableName(
                json.path("schema").asText(table.schema()), json.path("table").asText(table.table()));
        if (!owner.equals(table)) {
            throw new DeliveryException(describe(table) + " and " + describe(owner) + " would share the folder "
                    + table.folder() + ". Give one another name with table.schema, table.name or table.renames.");
        }
        json.put("schema", table.schema()).put("table", table.table());
        if (origin.database().isEmpty()) {
            return;
        }
        String database = json.path("database").asText(origin.database());
        if (!database.equals(origin.database())) {
            throw new DeliveryException("The table " + table + " comes from two databases: " + database + " and "
                    + origin.database() + ". Set table.schema=${db} (or ${server}, or ${schema}) to keep them apart,"
                    + " or name the target in table.renames to merge them on purpose.");
        }
        json.put("database", database);
    }

    private static String describe(TableName name) {
        return "Table '" + name.table()
                + (name.schema().isEmpty() ? "' with no schema" : "' of schema '" + name.schema() + "'");
    }
}
