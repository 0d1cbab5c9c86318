package dev.landfall.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.testing.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class SideBySideTest {
    private static final Runnable NOT_DISCARDED = () -> {
        throw new AssertionError("discarded");
    };

    private final Helpers threads = new Helpers() {
        @Override
        public void offer(Runnable step) {
            new Thread(step).start();
        }

        @Override
        public void await(Future<?> done, long millis) {
            Sandbox.unchecked(done::get);
        }
    };

    @ParameterizedTest
    @CsvSource({"4, 1000", "32, 30"})
    void stepsRunAtOnceUpToTheLimitOfCountOrMemory(int maxSteps, long maxBytes) {
        CyclicBarrier four = new CyclicBarrier(4);
        AtomicInteger added = new AtomicInteger();
        AtomicInteger ended = new AtomicInteger();
        try (SideBySide steps = new SideBySide(threads, maxSteps, maxBytes)) {
            while (added.getAndIncrement() < 4) {
                steps.add(
                        10,
                        () -> {
                            Sandbox.unchecked(four::await);
                            ended.incrementAndGet();
                        },
                        NOT_DISCARDED);
            }
            assertThat(ended).as("the fourth step left no room").hasPositiveValue();
            steps.finish();
        }
        assertThat(ended).hasValue(4);
    }

    @Test
    void aLimitOfOneKeepsTheOrderOnTheJobsOwnThread() {
        List<String> ran = new ArrayList<>();
        try (SideBySide steps = new SideBySide(threads, 1, 1000)) {
            Stream.of("a", "b")
                    .forEach(name -> steps.add(1, () -> ran.add(name + Thread.currentThread()), NOT_DISCARDED));
        }
        assertThat(ran).containsExactly("a" + Thread.currentThread(), "b" + Thread.currentThread());
    }

    @Test
    void aFailureIsThrownAndTheStepsBehindItAreDiscarded() {
        List<String> events = new ArrayList<>();
        try (SideBySide steps = new SideBySide(new NoHelpers(), 8, 1000)) {
            steps.add(1, () -> events.add("first"), NOT_DISCARDED);
            steps.add(
                    1,
                    () -> {
                        throw new IllegalStateException("fault");
                    },
                    NOT_DISCARDED);
            steps.add(1, () -> events.add("third"), () -> events.add("third discarded"));
            assertThatThrownBy(steps::finish).hasMessage("fault");
        }
        assertThat(events).containsExactly("first", "third discarded");
    }

    @Test
    void closingDiscardsWhatHasNotBegun() {
        List<String> events = new ArrayList<>();
        try (SideBySide steps = new SideBySide(new NoHelpers(), 8, 1000)) {
            steps.add(1, () -> events.add("ran"), () -> events.add("discarded"));
        }
        assertThat(events).containsExactly("discarded");
    }
}
