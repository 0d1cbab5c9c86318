package dev.landfall.faults;

import org.junit.jupiter.api.Test;

class CrashIT {
    @Test
    void everyRecordLandsOnceThroughKillsAFreezeAndBrokenRequests() throws Exception {
        Crashes.survive(20_000, 1, 1);
    }
}
