package dev.landfall.testing;

import dev.landfall.base.Clock;

/** Time that passes only when somebody sleeps or sets it. */
public class TestClock implements Clock {
    public long now;

    @Override
    public long nowMillis() {
        return now;
    }

    @Override
    public void sleep(long millis) {
        now += millis;
    }

    @Override
    public long randomLong() {
        return 0;
    }
}
