package dev.landfall.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.base.Clock;
import dev.landfall.sink.LoggedWarnings;
import dev.landfall.testing.TestClock;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WorkerMemoryTest {
    private static final long MIB = 1 << 20;

    /** Ends a lease's wait at once. */
    private static final Clock IMPATIENT = new TestClock() {
        @Override
        public void sleep(long millis) {
            throw new Stopped();
        }
    };

    private final WorkerMemory worker = new WorkerMemory(300 * MIB);

    /** In MiB; 0 if the task has to wait. The lease is never given back. */
    private static long lease(TaskMemory task, long least, long wanted) {
        try {
            return task.newLease(IMPATIENT).take(least * MIB, wanted * MIB) / MIB;
        } catch (Clock.Stopped waiting) {
            return 0;
        }
    }

    private List<TaskMemory> tasks(int count) {
        return Stream.generate(() -> worker.join(null)).limit(count).toList();
    }

    @Test
    void aTaskThatIsStuckWithAllItCanGetLeavesTheOtherItsReservedPart() {
        List<TaskMemory> tasks = tasks(2);
        assertThat(lease(tasks.get(0), 10, 1000)).isEqualTo(150);
        assertThat(lease(tasks.get(0), 1, 1)).isZero();
        assertThat(lease(tasks.get(1), 10, 1000)).isEqualTo(50);
    }

    @Test
    void busyTasksStayWithinTheBudgetTogether() {
        List<TaskMemory> tasks = tasks(10);
        assertThat(tasks.stream().map(task -> lease(task, 14, 60))).containsOnly(20L);
        assertThat(tasks.stream().map(task -> task.hold(10 * MIB) / MIB)).containsOnly(10L);
    }

    @Test
    void aLeaseThatIsGivenBackLetsTheNextGo() {
        TaskMemory task = worker.join(null);
        try (TaskMemory.Lease first = task.newLease(IMPATIENT)) {
            first.take(200 * MIB, 200 * MIB);
            assertThat(lease(task, 50, 50)).isZero();
            first.shrinkTo(150 * MIB);
            assertThat(lease(task, 50, 50)).isEqualTo(50);
        }
        assertThat(task.writingBytes()).isEqualTo(50 * MIB);
    }

    @Test
    void batchesThatNeedMoreThanThereIsGoOneAtATimeAndHoldUpNoOrdinaryOne() {
        List<TaskMemory> tasks = tasks(3);
        try (TaskMemory.Lease huge = tasks.get(0).newLease(IMPATIENT)) {
            assertThat(huge.take(250 * MIB, 300 * MIB)).isEqualTo(250 * MIB);
            assertThat(lease(tasks.get(1), 250, 300)).isZero();
            assertThat(lease(tasks.get(2), 14, 60)).isEqualTo(33);
        }
        assertThat(lease(tasks.get(1), 250, 300)).isEqualTo(250);
    }

    @Test
    void aNewTaskGetsHalfItsPartUntilAnOlderOneLetsGo() {
        TaskMemory old = worker.join(null);
        assertThat(old.hold(100 * MIB)).isEqualTo(100 * MIB);
        TaskMemory newer = worker.join(null);
        assertThat(newer.hold(0)).isEqualTo(25 * MIB);
        assertThat(old.hold(50 * MIB)).isEqualTo(50 * MIB);
        assertThat(newer.hold(0)).isEqualTo(50 * MIB);
    }

    @Test
    void theLowestSettingOfTheRunningTasksIsTheBudget() {
        TaskMemory unset = worker.join(null);
        TaskMemory high = worker.join(900 * MIB);
        TaskMemory low = worker.join(600 * MIB);
        assertThat(unset.budget()).isEqualTo(600 * MIB);
        low.close();
        assertThat(unset.budget()).isEqualTo(900 * MIB);
        high.close();
        assertThat(unset.budget()).isEqualTo(300 * MIB);
    }

    @Test
    void tooManyTasksGetOneWarningAndCanAllWrite() {
        List<TaskMemory> tasks = new ArrayList<>();
        assertThat(LoggedWarnings.during(() -> tasks.addAll(tasks(30))))
                .singleElement()
                .asString()
                .contains("13 Landfall task(s) share 300 MiB", "buffer.worker.memory.bytes");
        assertThat(tasks.stream().map(task -> lease(task, 24, 60))).containsOnly(24L);
    }
}
