package dev.landfall.input.routing;

import com.github.benmanes.caffeine.cache.Cache;
import dev.landfall.base.Caches;
import dev.landfall.base.Warnings;
import dev.landfall.input.document.RecordType;
import dev.landfall.table.TableName;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps a task's routes, so that each is worked out once. For the task's thread alone. */
public final class TableRoutes {
    private static final int MAX_ROUTES = 8192;

    /** A column's type, its mapping and its part of the Avro schema. */
    private static final long COLUMN_BYTES = 300;

    private final Cache<RouteKey, TableRoute> routes = Caches.<RouteKey, TableRoute>weighed(
                    MAX_ROUTES, (key, route) -> bytesOf(key))
            .build();
    private final Function<RouteKey, TableRoute> newRoute;

    /** Saves 150 ns a change in PipelineBenchmark. */
    private @Nullable TableRoute last;

    public TableRoutes(RoutingOptions options, Function<TableName, KnownColumns> knownColumns, Warnings warnings) {
        newRoute = key -> new TableRoute(key, options, knownColumns, warnings);
    }

    /** @throws BadValueException if the settings give the record no table */
    public TableRoute find(
            RouteKey.Style style, SourceTable source, @Nullable RecordType rowType, KeyLayout recordKey) {
        RouteKey key = new RouteKey(style, source, rowType, recordKey);
        if (last == null || !last.key().equals(key)) {
            last = routes.get(key, newRoute);
        }
        return last;
    }

    private static long bytesOf(RouteKey key) {
        return key.rowType() == null ? 0 : COLUMN_BYTES * key.rowType().names.size();
    }
}
