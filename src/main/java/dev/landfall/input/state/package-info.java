/**
 * What reading a record needs to know from the target.
 *
 * <p>A <i>tombstone</i> is a record with a null value. On a <i>flat</i> topic, whose values are rows with no envelope,
 * it deletes its key. It names no table, so its table must follow from the topic's earlier rows, whichever task read
 * them. Those facts are kept in the connector's stored state ({@link FlatTopics}), of which {@link StateCache} is a
 * task's copy.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.input.state;
