package dev.windlass.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.health.Health;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It looks at all the threads of the JVM")
class ThreadsTest extends Rig {
    @Test
    void aClosedWorkerAndItsClientLeaveNoThread() {
        enqueue(50, Mail::new);
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        CountDownLatch together = new CountDownLatch(50);
        try (Windlass client = namespace.connect();
                Worker worker = Worker.on(client)
                        .handle(Mail.class, (job, attempt) -> {
                            together.countDown();
                            together.await();
                            attempt.step("step", () -> attempt.progress(1, 1));
                        })
                        .start()) {
            awaitSuccesses(50);
            assertThat(worker.health()).isEqualTo(Health.GOOD);
        }

        awaitWithTimeout()
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .filteredOn(thread -> !before.contains(thread))
                        .extracting(Thread::getName)
                        .noneMatch(name -> name.startsWith("windlass-") || name.startsWith("lettuce-")));
    }
}
