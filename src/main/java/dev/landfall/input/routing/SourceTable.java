package dev.landfall.input.routing;

import dev.landfall.input.document.Document;
import dev.landfall.table.TableName;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that a record gives for its table. Those it lacks are empty.
 *
 * @param server Debezium's {@code source.name}
 * @param record the value's record name
 * @param flat whether they come from a flat change, whose target has no schema unless the settings give one
 * @param route the value of the key's {@link #routeField}
 */
public record SourceTable(
        String topic,
        String connector,
        String server,
        String db,
        String schema,
        String table,
        String record,
        boolean flat,
        String route) {

    private static final String SEPARATOR = "\n";

    public static SourceTable ofTopic(String topic, String record) {
        return new SourceTable(topic, "", "", "", "", topic, record, false, "");
    }

    public static SourceTable ofFlat(String topic, String db, String schema, String table, String record) {
        return new SourceTable(topic, "", "", db, schema, table, record, true, "");
    }

    /** Reads what {@link #stored} gives. */
    public static SourceTable ofStored(String topic, String stored) {
        String[] parts = stored.split(SEPARATOR, 4);
        return parts.length == 4 ? ofFlat(topic, parts[1], parts[2], parts[3], parts[0]) : ofTopic(topic, "");
    }

    /** A flat table as the connector's state holds it. */
    public String stored() {
        return String.join(SEPARATOR, record, db, schema, table);
    }

    /** With the route that this key names, if any. */
    public SourceTable routedBy(@Nullable Document key) {
        String given = routeOf(key);
        return given.isEmpty()
                ? this
                : new SourceTable(topic, connector, server, db, schema, table, record, flat, given);
    }

    /** Empty if the key names none. */
    public static String routeOf(@Nullable Document key) {
        String field = key == null ? null : routeField(key.names());
        return key == null || field == null ? "" : key.firstText(field);
    }

    /**
     * Finds what Debezium's routers add to the keys of the tables that they send to one topic, which holds their former
     * topic: {@code __dbz__sourceIdentifier}, or in the older router {@code __dbz__physicalTableIdentifier}.
     */
    public static @Nullable String routeField(@Nullable List<String> keyFields) {
        for (int i = 0; keyFields != null && i < keyFields.size(); i++) {
            if (isRouteField(keyFields.get(i))) {
                return keyFields.get(i);
            }
        }
        return null;
    }

    public static boolean isRouteField(String name) {
        return name.startsWith("__dbz__");
    }

    public TableName name() {
        return new TableName(schema, table);
    }

    public boolean isNamedAfterTopic() {
        return table.equals(topic);
    }

    /** What tells it from other tables that would have the same target, or empty if the record does not say. */
    String database() {
        String database = flat ? db + "/" + schema : server + "/" + db;
        return database.equals("/") ? "" : database;
    }

    /** All the names that tell it from any other table. */
    String path() {
        return Stream.of(server.isEmpty() ? topic : server, db, name().toString(), route)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("/"));
    }
}
