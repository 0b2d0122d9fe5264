package dev.windlass.worker.internal.runtime;

import static org.awaitility.Awaitility.await;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.management.VirtualThreadSchedulerMXBean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It occupies every carrier thread of the JVM")
class CarrierStarvationMonitorTest {
    private final CarrierStarvationMonitor monitor = new CarrierStarvationMonitor();
    private final AtomicBoolean testEnded = new AtomicBoolean();

    private void occupyEveryCarrier() throws InterruptedException {
        int carrierCount = ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class)
                .getParallelism();
        CountDownLatch spinning = new CountDownLatch(carrierCount);
        for (int i = 0; i < carrierCount; i++) {
            Thread.startVirtualThread(() -> {
                spinning.countDown();
                while (!testEnded.get()) {
                    Thread.onSpinWait();
                }
            });
        }
        spinning.await();
    }

    @Test
    void aStarvedThreadRunsThoughTheApplicationStartsNoOther() throws InterruptedException {
        try {
            occupyEveryCarrier();
            FutureTask<Boolean> starved = new FutureTask<>(() -> true);
            Thread.startVirtualThread(starved);

            await().pollInSameThread()
                    .pollInterval(CarrierStarvationMonitor.PROBE_INTERVAL)
                    .atMost(Duration.ofSeconds(10))
                    .until(() -> {
                        monitor.checkProbe();
                        return starved.isDone();
                    });
        } finally {
            testEnded.set(true);
            monitor.removeCarriers();
        }
    }
}
