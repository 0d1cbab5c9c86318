package dev.landfall.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Repeat one schedule with {@code -Dlandfall.seed=N -Dlandfall.schedules=1}. */
class SimulationTest {
    private static final long FIRST_SEED = Long.getLong("landfall.seed", 0);
    private static final long SCHEDULES = Long.getLong("landfall.schedules", 2000);

    @Test
    void everyScheduleKeepsThePromisesAndFinishes() {
        Map<String, Long> tally = run(FIRST_SEED, SCHEDULES);

        System.out.println("Seeds " + FIRST_SEED + " to " + (FIRST_SEED + SCHEDULES - 1) + " passed: " + tally);
        if (SCHEDULES >= 2000) {
            assertThat(tally)
                    .containsKeys(
                            "crash",
                            "cancel",
                            "stall",
                            "eager_rebalance",
                            "cooperative_rebalance",
                            "lost reply",
                            "late write",
                            "409 or lost request",
                            "412 from own retry",
                            "dead letter",
                            "compaction",
                            "flat tombstone",
                            "flat repeating_tombstone",
                            "flat key_only_delete",
                            "refused tombstone",
                            "a removed file came back",
                            "a staged file came back",
                            "lost_upload",
                            "uploads side by side",
                            "takeover",
                            "a slow batch kept moving",
                            "late start",
                            "truncate",
                            "a snapshot started again",
                            "stopped by a rewind into a snapshot",
                            "stopped by a foreign file",
                            "stopped by altered offsets");
        }
    }

    @Test
    void aSeedFixesItsSchedule() {
        assertThat(run(7, 20)).isEqualTo(run(7, 20)).isNotEqualTo(run(27, 20));
    }

    private static Map<String, Long> run(long firstSeed, long count) {
        Map<String, Long> tally = new TreeMap<>();
        for (long seed = firstSeed; seed < firstSeed + count; seed++) {
            try {
                new Simulation(seed, tally).run();
            } catch (AssertionError e) {
                throw new AssertionError("Seed " + seed + ": " + e.getMessage(), e);
            }
        }
        return tally;
    }
}
