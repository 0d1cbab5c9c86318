package dev.landfall.destination.landing;

import dev.landfall.format.FileFormat;
import dev.landfall.table.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings that shape a connector's files.
 *
 * @param kafkaColumns the columns that follow a table's own in every spooled row
 * @param folderColumns the columns that partition folders hold in place of the files
 */
public record LandingOptions(
        String connector,
        LandingLayout layout,
        FileFormat format,
        long maxFileBytes,
        long maxFileRows,
        List<HeaderColumn> headerColumns,
        List<Field> kafkaColumns,
        Set<String> folderColumns,
        boolean checkTopicRecreation,
        Dfm dfm) {

    /** The settings of the .dfm. An endpoint or type that is null comes from the records. */
    public record Dfm(
            boolean enabled,
            boolean extensions,
            Map<String, String> customInfo,
            @Nullable String endpoint,
            @Nullable String endpointType,
            String endpointUser,
            String server) {}
}
