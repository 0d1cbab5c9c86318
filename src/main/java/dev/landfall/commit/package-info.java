/**
 * The protocol by which each record lands exactly once, whatever the {@link Destination}.
 *
 * <p>Each table has one <i>ledger</i>, a small JSON object in the target that is only ever replaced by
 * compare-and-swap. It holds a <i>mark</i> for each Kafka partition: the last offset that is committed. A batch is
 * <i>staged</i> without the records at or below the marks. It <i>commits</i> by one swap, which raises the marks and
 * lists the batch as <i>pending</i>. Then any task may <i>publish</i> it, any number of times. So a record cannot land
 * twice: the swap succeeds only against the marks that the batch was staged from, and whoever comes second stages again
 * and drops the record.
 *
 * <p>The ledger's <i>epoch</i> rises with each <i>sweep</i>. A batch that was staged in an older epoch can no longer
 * commit, so its files can be deleted. {@link Committer} lists the invariants.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.commit;
