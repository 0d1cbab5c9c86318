package dev.landfall.faults;

import org.junit.jupiter.api.Test;

class CrashSoak {
    @Test
    void aMillionRecordsLandOnceThroughTenRandomKills() throws Exception {
        Crashes.survive(1_000_000, 10, 3);
    }
}
