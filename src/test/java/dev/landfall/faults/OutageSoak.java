package dev.landfall.faults;

import dev.landfall.testing.FaultProxy.Fault;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class OutageSoak {
    @Test
    void s3IsDownForTwoMinutes() throws Exception {
        Outage.rideOut(Fault.RESET, Duration.ofMinutes(2));
    }

    @Test
    void s3Answers503ForTenMinutes() throws Exception {
        Outage.rideOut(Fault.UNAVAILABLE, Duration.ofMinutes(10));
    }
}
