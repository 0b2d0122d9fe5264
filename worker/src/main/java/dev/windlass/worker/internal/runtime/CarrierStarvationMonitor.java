package dev.windlass.worker.internal.runtime;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import jdk.management.VirtualThreadSchedulerMXBean;

/**
 * Keeps CPU-bound handlers from starving other jobs. The JDK never preempts a virtual thread, so as many computing handlers
 * as there are cores would block every other virtual thread. While a probe thread is not scheduled in time, this doubles
 * the number of carrier threads, which the operating system does preempt.
 */
final class CarrierStarvationMonitor {
    static final Duration PROBE_INTERVAL = Duration.ofMillis(100);

    /** The default maximum pool size of the JDK's scheduler. */
    private static final int MAX_CARRIER_COUNT = 256;

    /** Several workers in one JVM adjust the same scheduler. */
    private static final Object SCHEDULER_LOCK = new Object();

    private volatile boolean probePending;
    private int addedCarrierCount;

    /** Must run on a platform thread. Returns the delay until the next check. */
    Duration checkProbe() {
        if (probePending) {
            addCarriers();
            // The scheduler creates a carrier only when a task enters an empty submission queue. This thread's queue
            // holds the
            // pending probe, and a new thread is assigned a queue at random.
            Thread.ofPlatform().daemon().name("windlass-carrier-probe").start(this::startProbe);
        } else {
            if (addedCarrierCount > 0) {
                removeCarriersIfUnused();
            }
            probePending = true;
            startProbe();
        }
        return PROBE_INTERVAL;
    }

    private void startProbe() {
        Thread.startVirtualThread(() -> probePending = false);
    }

    private void addCarriers() {
        synchronized (SCHEDULER_LOCK) {
            VirtualThreadSchedulerMXBean scheduler = getScheduler();
            int parallelism = scheduler.getParallelism();
            int increment = Math.min(parallelism, MAX_CARRIER_COUNT - parallelism);
            // With a carrier free, the probe was delayed by a pause of the whole process.
            if (increment > 0 && scheduler.getMountedVirtualThreadCount() >= parallelism) {
                scheduler.setParallelism(parallelism + increment);
                addedCarrierCount += increment;
            }
        }
    }

    private void removeCarriersIfUnused() {
        VirtualThreadSchedulerMXBean scheduler = getScheduler();
        if (scheduler.getMountedVirtualThreadCount() < scheduler.getParallelism() - addedCarrierCount) {
            removeCarriers();
        }
    }

    void removeCarriers() {
        synchronized (SCHEDULER_LOCK) {
            if (addedCarrierCount > 0) {
                VirtualThreadSchedulerMXBean scheduler = getScheduler();
                scheduler.setParallelism(Math.max(1, scheduler.getParallelism() - addedCarrierCount));
                addedCarrierCount = 0;
            }
        }
    }

    /** Looked up on demand, since most workers never need the management classes. */
    private static VirtualThreadSchedulerMXBean getScheduler() {
        return ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
    }
}
