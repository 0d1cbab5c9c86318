package dev.landfall.input;

import dev.landfall.destination.landing.HeaderColumn;
import dev.landfall.input.debezium.UnavailablePlaceholder;
import dev.landfall.input.mapping.TypeOptions;
import dev.landfall.input.partition.Partitioning;
import dev.landfall.input.routing.TableSettings;
import dev.landfall.table.KafkaColumn;
import java.util.List;

/**
 * The settings that decide how records become rows.
 *
 * @param unavailableAsNull whether a change's placeholder for an unchanged value lands as null
 */
public record InputOptions(
        Input input,
        boolean parseJson,
        TableSettings tables,
        TypeOptions types,
        Partitioning partitioning,
        boolean beforeImage,
        UnavailablePlaceholder unavailable,
        boolean unavailableAsNull,
        List<HeaderColumn> headerColumns,
        List<KafkaColumn> kafkaColumns) {

    public enum Input {
        AUTO,
        RECORDS,
        DEBEZIUM,
        DEBEZIUM_FLAT
    }
}
