package dev.windlass.worker.internal.consume;

import dev.windlass.spi.worker.WorkerSession;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A worker's local view of its lease on one queue. Renewal depends on neither the handlers nor the event loop. */
final class Lease {
    private final WorkerSession session;
    private final long lengthNanos;
    private final Runnable onAtRisk;
    private final AtomicLong renewedAtNanos;
    private volatile boolean required;
    private long requestedAtNanos;

    /** {@code onAtRisk} runs, on any thread, when the lease is about to expire or Redis no longer lists it. */
    Lease(WorkerSession session, Duration length, Runnable onAtRisk) {
        this.session = session;
        this.lengthNanos = length.toNanos();
        this.onAtRisk = onAtRisk;
        this.requestedAtNanos = System.nanoTime();
        this.renewedAtNanos = new AtomicLong(requestedAtNanos);
    }

    /** The lease is required while the worker has jobs of the queue, or a call in flight that may claim some. */
    void setRequired(boolean isRequired) {
        required = isRequired;
    }

    /** Records that Redis renewed the lease in a call that was sent at {@code sentAtNanos}. */
    void recordRenewal(long sentAtNanos) {
        renewedAtNanos.accumulateAndGet(sentAtNanos, (current, next) -> next - current > 0 ? next : current);
    }

    /** Whether handlers may run. It is false for the last fifth of the lease, which is their time to stop. */
    boolean isValid(long nowNanos) {
        return nowNanos - renewedAtNanos.get() < lengthNanos - lengthNanos / 5;
    }

    /** Called by the renewal thread ten times per lease. A busy queue renews with its claims, and makes no call here. */
    void renewIfDue() {
        if (!required) {
            return;
        }
        long nowNanos = System.nanoTime();
        if (!isValid(nowNanos)) {
            onAtRisk.run();
        }
        if (nowNanos - renewedAtNanos.get() > lengthNanos / 5 && nowNanos - requestedAtNanos > lengthNanos / 6) {
            requestedAtNanos = nowNanos;
            session.renew().thenAccept(renewed -> {
                if (renewed) {
                    recordRenewal(nowNanos);
                } else {
                    onAtRisk.run();
                }
            });
        }
    }
}
