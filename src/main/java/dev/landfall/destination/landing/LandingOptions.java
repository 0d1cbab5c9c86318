package dev.landfall.destination.landing;

import dev.landfall.destination.landing.columns.ColumnOptions;
import dev.landfall.format.FileFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings that shape a landing.
 *
 * @param partitionBy what the partition folders stand for, in one spelling; empty if there are none
 * @param shardFields what a warning suggests for telling merged tables apart
 */
public record LandingOptions(
        String connector,
        LandingLayout layout,
        String partitionBy,
        FileFormat format,
        ColumnOptions columns,
        String shardFields,
        DfmOptions dfm) {
    /** The settings of the .dfm. An endpoint or type that is null comes from the records. */
    public record DfmOptions(
            boolean enabled,
            boolean extensions,
            Map<String, String> customInfo,
            @Nullable String endpoint,
            @Nullable String endpointType,
            String endpointUser,
            String server) {}
}
