package dev.windlass.worker.loop.internal;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.worker.loop.Timer;
import dev.windlass.worker.loop.internal.Watchdog.SlowTask;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

/** The loop's rules, on a virtual clock. */
class LoopRulesTest {
    private final List<SlowTask> reports = new ArrayList<>();
    private final EventLoop loop = EventLoop.manual(new Watchdog(ofMillis(100), reports::add));
    private final List<String> seen = new ArrayList<>();
    private final List<Timer> timers = new ArrayList<>();

    @Test
    void aTaskRunsToCompletionBeforeTheNextStarts() {
        onLoop(() -> {
            loop.execute(note("task"));
            loop.after(ofMillis(1), note("timer"));
            loop.advance(ofMillis(5));
            seen.add("end");
        });
        assertThat(seen).startsWith("end").containsExactlyInAnyOrder("end", "task@5", "timer@5");
    }

    @Test
    void microtasksAllRunInOrderBeforeTheNextTask() {
        onLoop(() -> {
            loop.yieldNow().thenRun(note("resumed"));
            loop.microtask(() -> {
                loop.microtask(note("third"));
                seen.add("first");
            });
            loop.microtask(note("second"));
        });
        assertThat(seen).containsExactly("first", "second@0", "third@0", "resumed@0");
    }

    @Test
    void aTimersMicrotasksRunBeforeTheNextTimer() {
        onLoop(() -> {
            loop.after(ofMillis(1), () -> loop.microtask(note("microtask")));
            loop.after(ofMillis(1), note("timer"));
        });
        loop.advance(ofMillis(1));
        assertThat(seen).containsExactly("microtask@1", "timer@1");
    }

    @Test
    void aDelayIsALowerBoundCountedFromTheCall() {
        onLoop(() -> {
            loop.advance(ofMillis(7));
            loop.sleep(ofMillis(10)).thenRun(note("woken"));
            loop.after(ChronoUnit.FOREVER.getDuration(), note("never"));
            loop.after(ofMillis(-5), note("at once"));
        });
        loop.advance(ofMillis(10).minusNanos(1));
        assertThat(seen).containsExactly("at once@7");
        loop.advance(Duration.ofDays(365));
        assertThat(seen).containsExactly("at once@7", "woken@17");
    }

    @Test
    void timersFireByDeadlineThenInTheOrderSetWhicheverAreCancelled() {
        record Planned(String name, int millis, Timer timer) {}
        var random = new Random(1);
        var planned = new ArrayList<Planned>();
        onLoop(() -> {
            for (int i = 0; i < 10_000; i++) {
                int millis = 1 + random.nextInt(200);
                planned.add(new Planned("t" + i, millis, loop.after(ofMillis(millis), note("t" + i))));
                if (random.nextInt(3) == 0) {
                    planned.remove(random.nextInt(planned.size())).timer().cancel();
                }
            }
        });
        loop.advance(ofMillis(200));
        planned.sort(Comparator.comparingInt(Planned::millis));
        assertThat(seen)
                .isEqualTo(
                        planned.stream().map(p -> p.name() + "@" + p.millis()).toList());
    }

    @Test
    void aFixedRateKeepsItsBeatAndSkipsWhatAnOverlongRunMissed() {
        onLoop(() -> loop.atFixedRate(ofMillis(10), () -> {
            note("run").run();
            loop.advance(ofMillis(seen.size() == 2 ? 25 : 3));
        }));
        loop.advance(ofMillis(65));
        assertThat(seen).containsExactly("run@10", "run@20", "run@50", "run@60");
    }

    @Test
    void aFixedDelayCountsFromTheEndOfARunAndCanCancelItself() {
        onLoop(() -> timers.add(loop.withFixedDelay(ofMillis(10), () -> {
            note("run").run();
            loop.advance(ofMillis(3));
            if (seen.size() == 3) {
                timers.get(0).cancel();
            }
        })));
        loop.advance(ofMillis(100));
        assertThat(seen).containsExactly("run@10", "run@23", "run@36");
    }

    @Test
    void timersAndRetainersKeepADrainingLoopAliveButHousekeepingDoesNot() {
        loop.background(ofMillis(20), note("upkeep"));
        onLoop(() -> loop.after(ofMillis(30), loop::retain));
        var drained = loop.drain();
        loop.advance(ofMillis(50));
        assertThat(drained).isNotDone();
        loop.release();
        loop.advance(ofMillis(50));
        assertThat(drained).isCompleted();
        assertThat(seen).containsExactly("upkeep@20", "upkeep@40");
        assertThatThrownBy(() -> loop.execute(note("late"))).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void aCancelledTimerOrSleepFreesWhatItHeldAtOnce() {
        var held = new ArrayList<WeakReference<Runnable>>();
        onLoop(() -> {
            Runnable callback = note("never");
            held.add(new WeakReference<>(callback));
            timers.add(loop.after(Duration.ofDays(1), callback));
            timers.get(0).cancel();
        });
        await().until(() -> {
            System.gc();
            return held.get(0).get() == null;
        });
        var sleep = loop.sleep(Duration.ofDays(1)).toCompletableFuture();
        var drained = loop.drain();
        loop.runUntilIdle();
        assertThat(drained).isNotDone();
        sleep.cancel(false);
        loop.runUntilIdle();
        assertThat(drained).isCompleted();
    }

    @Test
    void aChainOfMicrotasksThatHoldsTheLoopIsReportedOnceWithItsStack() {
        onLoop(() -> {
            for (int i = 0; i < 10; i++) {
                loop.microtask(this::compute);
            }
        });
        assertThat(reports)
                .singleElement()
                .satisfies(report -> assertThat(report)
                        .hasMessageEndingWith("for 120 ms")
                        .hasStackTraceContaining("LoopRulesTest.compute"));
    }

    @Test
    void aBacklogOfShortTasksShowsAsLagAndIsNotReported() {
        for (int i = 0; i < 10; i++) {
            loop.execute(this::compute);
        }
        onLoop(() -> {
            compute();
            seen.add("lag " + loop.lag().toMillis());
        });
        assertThat(seen).containsExactly("lag 440");
        assertThat(loop.lag()).isZero();
        assertThat(reports).isEmpty();
    }

    @Test
    void endlessTasksDoNotStarveATimer() {
        onLoop(() -> {
            loop.after(ofMillis(100), note("timer"));
            untilSeen(() -> loop.advance(ofMillis(2)), loop);
        });
        assertThat(seen).containsExactly("timer@100");
    }

    @Test
    void endlessTimersDoNotStarveATask() {
        onLoop(() -> untilSeen(() -> loop.execute(note("task")), again -> loop.after(Duration.ZERO, again)));
        assertThat(seen).contains("task@0");
    }

    @Test
    void theLoopGoesOnWhateverATaskThrows() {
        onLoop(() -> {
            loop.microtask(note("microtask"));
            loop.atFixedRate(ofMillis(10), () -> {
                note("run").run();
                throw new Unprintable();
            });
            throw new Unprintable();
        });
        loop.advance(ofMillis(20));
        assertThat(seen).containsExactly("microtask@0", "run@10", "run@20");
    }

    @Test
    void stoppingDropsAllThatIsPending() {
        loop.retain();
        var drained = loop.drain();
        onLoop(() -> {
            loop.execute(note("task"));
            loop.microtask(note("microtask"));
            loop.after(Duration.ZERO, note("timer"));
            loop.stop();
        });
        loop.advance(ofMillis(10));
        assertThat(seen).isEmpty();
        assertThat(drained).isCompleted();
    }

    @Test
    void misuseIsRefusedWithTheFix() {
        Runnable nothing = () -> {};
        for (Runnable call : List.<Runnable>of(
                () -> loop.microtask(nothing),
                () -> loop.after(ofMillis(1), nothing),
                () -> loop.atFixedRate(ofMillis(1), nothing),
                () -> loop.withFixedDelay(ofMillis(1), nothing))) {
            assertThatThrownBy(call::run)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("loop.execute");
        }
        assertThatThrownBy(() -> loop.background(Duration.ZERO, nothing)).hasMessageContaining("above zero");
        assertThatThrownBy(loop::release).hasMessageContaining("no matching retain");
    }

    private void untilSeen(Runnable step, Executor next) {
        if (seen.isEmpty()) {
            step.run();
            next.execute(() -> untilSeen(step, next));
        }
    }

    private void compute() {
        loop.advance(ofMillis(40));
    }

    private void onLoop(Runnable task) {
        loop.execute(task);
        loop.runUntilIdle();
    }

    private Runnable note(String what) {
        return () -> seen.add(what + "@" + loop.nanoTime() / 1_000_000);
    }

    private static final class Unprintable extends Error {
        @Override
        public String getMessage() {
            throw new UnsupportedOperationException();
        }
    }
}
