package dev.landfall.input;

import dev.landfall.input.partition.Partitioning;
import dev.landfall.input.routing.RoutingOptions;

/**
 * The settings that decide how records become rows.
 *
 * @param beforeImage whether the row before an update lands too
 * @param unavailableAsNull whether a change's placeholder for an unchanged value lands as null
 */
public record InputOptions(
        ChangeProducer producer,
        RoutingOptions routing,
        Partitioning partitioning,
        boolean parseJson,
        boolean beforeImage,
        boolean unavailableAsNull) {}
