package dev.windlass.internal.client.bulk;

import dev.windlass.error.WindlassException;
import dev.windlass.internal.redis.NotificationSubscriber;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.bulk.BulkRecord;
import dev.windlass.internal.store.bulk.BulkStore;
import dev.windlass.internal.util.BackgroundTask;
import dev.windlass.job.BulkExecutor;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each started change whose lease is available on a virtual thread, and purges expired changes. */
final class DefaultBulkExecutor implements BulkExecutor {
    private static final Logger LOG = LoggerFactory.getLogger(DefaultBulkExecutor.class);

    /** A start is announced by a notification; polling finds expired leases and covers lost notifications. */
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(2);

    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(2);

    private final ScriptExecutor redis;
    private final BulkStore store;
    private final Set<String> runningIds = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newThreadPerTaskExecutor(
            Thread.ofVirtual().name("windlass-bulk").factory());
    private final BackgroundTask poller;
    private final NotificationSubscriber.Subscription subscription;

    DefaultBulkExecutor(ScriptExecutor redis) {
        this.redis = redis;
        this.store = new BulkStore(redis);
        this.poller = BackgroundTask.start("bulk executor", POLL_INTERVAL, this::poll);
        this.subscription = store.subscribe(poller::wake);
    }

    private Duration poll() {
        for (BulkRecord record : BulkRetention.purge(store)) {
            if (record.isActive() && record.isLeaseAvailable(store.nowMillis()) && runningIds.add(record.id())) {
                threads.execute(() -> execute(record.id()));
            }
        }
        return POLL_INTERVAL;
    }

    private void execute(String id) {
        try {
            BulkRun run = new BulkRun(redis, id);
            if (run.execute(record -> !threads.isShutdown()).isActive()) {
                run.releaseLease();
            }
        } catch (WindlassException e) {
            LOG.warn("Bulk change {} was interrupted, and resumes when its lease expires: {}", id, e.getMessage());
        } finally {
            runningIds.remove(id);
        }
    }

    @Override
    public void close() {
        subscription.close();
        poller.close();
        threads.shutdown();
        try {
            threads.awaitTermination(SHUTDOWN_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threads.shutdownNow();
    }
}
