package dev.landfall.sink.runtime;

import dev.landfall.base.Limits;
import dev.landfall.spool.Batch;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A task's batches, from their first row until they are published, by age and by state. */
final class HeldBatches {
    /** A row above this is written while the task reads nothing, since each of the two takes several copies of a row. */
    private static final int HUGE_ROW_BYTES = Limits.ROW_BYTES / 4;

    /** A batch only moves down this list. It takes rows until it is sealed, which its size can cause in any state. */
    enum State {
        /** Younger than {@code file.max.age.ms}. */
        YOUNG,
        /** Old enough, but its table's previous batch is not published. It could not start sooner if it were sealed. */
        AWAITING_TABLE,
        /** Old enough and small. It waits, still open, until few enough other small batches are committing. */
        AWAITING_TURN,
        /** Complete, and waiting for the next poll and for earlier dead letters. */
        SEALED,
        /** With its table's {@link TableCommitQueue}. */
        HANDED_OVER
    }

    static final class HeldBatch {
        final Batch batch;
        final BatchedTables.TableBatches table;
        private State state = State.YOUNG;

        /** How many dead letters had been sent when it was sealed. */
        long deadLettersBefore;

        boolean tookTurn;

        /** How many files its fullest slot filled when that was last looked at. */
        int filesOfFullest;

        /** Its size when its rows last went to disk early. */
        long bytesAtEarlySpill;

        /** Whether it was sealed on an estimated size, before any file of its table had been measured. */
        boolean sealedByGuess;

        private HeldBatch(Batch batch, BatchedTables.TableBatches table) {
            this.batch = batch;
            this.table = table;
        }

        boolean isYoung() {
            return state == State.YOUNG;
        }

        long bytes() {
            return batch.spool().size();
        }

        boolean hasHugeRow() {
            return batch.largestRowBytes() > HUGE_ROW_BYTES;
        }
    }

    private final Map<Batch, HeldBatch> oldestFirst = new LinkedHashMap<>();

    /** Each set is in the order in which its batches entered the state. */
    private final Map<State, Set<HeldBatch>> byState = new EnumMap<>(State.class);

    HeldBatch add(Batch batch, BatchedTables.TableBatches table) {
        HeldBatch held = new HeldBatch(batch, table);
        oldestFirst.put(batch, held);
        in(held.state).add(held);
        return held;
    }

    HeldBatch remove(Batch batch) {
        HeldBatch held = Objects.requireNonNull(oldestFirst.remove(batch));
        in(held.state).remove(held);
        return held;
    }

    void move(HeldBatch held, State next) {
        if (held.state != next) {
            in(held.state).remove(held);
            held.state = next;
            in(next).add(held);
        }
    }

    /** Oldest first. */
    Collection<HeldBatch> all() {
        return oldestFirst.values();
    }

    boolean has(State state) {
        return !in(state).isEmpty();
    }

    HeldBatch first(State state) {
        return in(state).iterator().next();
    }

    private Set<HeldBatch> in(State state) {
        return byState.computeIfAbsent(state, unused -> new LinkedHashSet<>());
    }
}
