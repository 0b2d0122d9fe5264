package dev.windlass.queue;

import java.time.Instant;
import java.util.List;

/**
 * A living worker, as of its last heartbeat.
 *
 * @param capacity how many attempts it can run at once, over all its queues
 * @param loopLagMs how late its event loop is running
 * @param stuck the ids of jobs whose handlers have ignored a stop
 */
public record WorkerInfo(
        String id,
        String host,
        long pid,
        Instant startedAt,
        Instant seenAt,
        boolean draining,
        int running,
        int capacity,
        long loopLagMs,
        List<Load> queues,
        List<String> stuck) {

    /** A worker whose only limits are its queues' concurrency. */
    public WorkerInfo(
            String id,
            String host,
            long pid,
            Instant startedAt,
            Instant seenAt,
            boolean draining,
            int running,
            long loopLagMs,
            List<Load> queues,
            List<String> stuck) {
        this(
                id,
                host,
                pid,
                startedAt,
                seenAt,
                draining,
                running,
                queues.stream().mapToInt(Load::concurrency).sum(),
                loopLagMs,
                queues,
                stuck);
    }

    /** A worker's share in one queue. */
    public record Load(String name, int concurrency, int running) {}
}
