package dev.landfall.stage;

/**
 * What became of a batch's records.
 *
 * @param repeats those that had landed before
 * @param leftOut tombstones that only repeated a delete
 */
public record RecordCounts(long landed, long repeats, long leftOut) {}
