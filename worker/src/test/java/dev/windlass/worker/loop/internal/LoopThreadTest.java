package dev.windlass.worker.loop.internal;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.worker.loop.internal.Watchdog.SlowTask;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What only real threads can show. */
class LoopThreadTest {
    private final List<SlowTask> reports = new CopyOnWriteArrayList<>();

    @AutoClose("stop")
    private final EventLoop loop = EventLoop.start("test-loop", new Watchdog(ofMillis(20), reports::add));

    @Test
    void everySendersTasksRunOnceAndInOrder() throws InterruptedException {
        int[] inOrder = new int[4];
        List<Thread> senders = IntStream.range(0, inOrder.length)
                .mapToObj(sender -> new Thread(() -> IntStream.range(0, 100_000)
                        .forEach(i -> loop.execute(() -> inOrder[sender] += inOrder[sender] == i ? 1 : 0))))
                .toList();
        senders.forEach(Thread::start);
        for (Thread sender : senders) {
            sender.join();
        }
        loop.drain().join();
        assertThat(inOrder).containsOnly(100_000);
    }

    @Test
    void noWakeUpIsLost() throws InterruptedException {
        var ran = new Semaphore(0);
        for (int i = 0; i < 5_000; i++) {
            loop.execute(ran::release);
            assertThat(ran.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
        }
    }

    @Test
    void aTaskThatRacesWithADrainIsRunOrRefused() {
        for (int round = 0; round < 100; round++) {
            var racing = EventLoop.start("racing-loop", Duration.ofMinutes(1));
            var ran = new AtomicInteger();
            var drained = racing.drain();
            int accepted = 0;
            while (accepted < 1_000 && accepts(racing, ran::incrementAndGet)) {
                accepted++;
            }
            drained.join();
            assertThat(ran).hasValue(accepted);
        }
    }

    @Test
    void aSleepIsNeverShortAndAnInterruptDoesNotReachTheNextTask() {
        long start = System.nanoTime();
        loop.sleep(ofMillis(30)).toCompletableFuture().join();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(ofMillis(30));
        loop.execute(() -> Thread.currentThread().interrupt());
        assertThat(CompletableFuture.supplyAsync(Thread::interrupted, loop).join())
                .isFalse();
    }

    @Test
    void theWatchdogSleepsWhileTheLoopIsIdleAndWakesForABlockedTask() {
        await().until(() -> threads("test-loop").stream()
                        .filter(t -> t.getState() == Thread.State.WAITING)
                        .count()
                == 2);
        var gate = new Semaphore(0);
        loop.execute(gate::acquireUninterruptibly);
        try {
            await().until(() -> !reports.isEmpty() && loop.lag().compareTo(ofMillis(200)) > 0);
        } finally {
            gate.release();
        }
        assertThat(reports).hasSize(1);
        assertThat(reports.get(0)).hasMessageContaining("test-loop");
        loop.stop();
        await().until(() -> threads("test-loop").isEmpty());
    }

    private static boolean accepts(EventLoop loop, Runnable task) {
        try {
            loop.execute(task);
            return true;
        } catch (RejectedExecutionException ended) {
            return false;
        }
    }

    private static List<Thread> threads(String prefix) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith(prefix))
                .toList();
    }
}
