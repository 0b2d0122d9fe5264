package dev.windlass.scheduler.alert;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.check.Finding;
import dev.windlass.error.StorageException;
import dev.windlass.internal.util.Ids;
import dev.windlass.scheduler.internal.alert.FindingsCache;
import dev.windlass.scheduler.internal.alert.MessageThrottle;
import dev.windlass.spi.scheduler.ChannelLock;
import dev.windlass.spi.scheduler.ChannelLock.Role;
import dev.windlass.spi.scheduler.SchedulerStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends one channel's alerts. An alert is saved in Redis before it is sent, and marked as sent right after, so the lock's next
 * owner continues from there. A Redis outage has a state of its own, in memory.
 */
final class Notifier {
    static final Duration IDLE_WAIT = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);

    /** Slack accepts one message a second. */
    private static final Duration BUSY_WAIT = Duration.ofSeconds(1);

    private static final Duration LOCK_TIME_TO_LIVE = Duration.ofSeconds(15);
    private static final Duration LOCK_TIME_TO_LIVE_WHILE_SENDING = Duration.ofSeconds(45);
    private static final Duration BACKUP_OUTAGE_DELAY = Duration.ofMinutes(5);
    private static final Duration STARTUP_OUTAGE_DELAY = Duration.ofMinutes(1);

    final AtomicLong deliveredCount = new AtomicLong();
    final AtomicLong failedCount = new AtomicLong();

    private final SchedulerStore store;
    private final Channel channel;
    private final String label;
    private final String channelDigest;
    private final FindingsCache findings;
    private final ChannelLock lock;
    private final NotificationState state = new NotificationState();
    private final NotificationState outageState = new NotificationState();
    private final MessageThrottle throttle = new MessageThrottle();
    private final ReentrantLock sendLock = new ReentrantLock();
    private @Nullable Role role;
    private @Nullable Long outageStartedAt;
    private volatile boolean stopped;

    Notifier(SchedulerStore store, Channel channel, String label, String channelDigest, FindingsCache findings) {
        this.store = store;
        this.channel = channel;
        this.label = label;
        this.channelDigest = channelDigest;
        this.findings = findings;
        this.lock = store.createChannelLock(channelDigest);
    }

    String label() {
        return label;
    }

    /** Sends at most one message, and returns how long to wait. */
    Duration runIteration() throws InterruptedException {
        try {
            ChannelLock.Status status = lock.acquire(LOCK_TIME_TO_LIVE);
            role = status.role();
            if (status.state() != null) {
                state.load(status.state());
            }
            outageStartedAt = null;
            outageState.update(List.of(), store.nowMillis());
            return sendDueAlerts(outageState) || (role == Role.OWNER && notifyFindings()) ? BUSY_WAIT : IDLE_WAIT;
        } catch (StorageException e) {
            if (!stopped) {
                notifyOutage(e);
            }
            return BUSY_WAIT;
        }
    }

    private boolean notifyFindings() throws InterruptedException {
        FindingsCache.Snapshot snapshot = findings.getSnapshot();
        state.update(snapshot.findings(), snapshot.checkedAt());
        long now = store.nowMillis();
        boolean hasDueAlerts =
                !throttle.isThrottled(now) && !state.listDueAlerts(now).isEmpty();
        if (!hasDueAlerts && !state.hasUnsavedChanges()) {
            return false;
        }
        sendLock.lockInterruptibly();
        try {
            return saveState(hasDueAlerts ? LOCK_TIME_TO_LIVE_WHILE_SENDING : LOCK_TIME_TO_LIVE)
                    && hasDueAlerts
                    && sendDueAlerts(state)
                    && saveState(LOCK_TIME_TO_LIVE);
        } finally {
            sendLock.unlock();
        }
    }

    /** Returns false if another scheduler has taken the lock. */
    private boolean saveState(Duration lockTimeToLive) {
        boolean saved = lock.saveState(state.serialize(), lockTimeToLive);
        if (saved) {
            state.markSaved();
        }
        return saved;
    }

    /** Schedulers cannot coordinate without Redis, so each acts on the role that it last had. */
    private void notifyOutage(StorageException error) throws InterruptedException {
        long now = store.nowMillis();
        outageStartedAt = requireNonNullElse(outageStartedAt, now);
        Duration delay =
                role == null ? STARTUP_OUTAGE_DELAY : role == Role.BACKUP ? BACKUP_OUTAGE_DELAY : Duration.ZERO;
        if (role != Role.STANDBY && now - outageStartedAt >= delay.toMillis()) {
            outageState.update(List.of(Finding.unreachable(error)), now);
            sendDueAlerts(outageState);
        }
    }

    /** Returns whether a message was delivered. */
    private boolean sendDueAlerts(NotificationState source) throws InterruptedException {
        long now = store.nowMillis();
        List<Alert> dueAlerts = source.listDueAlerts(now);
        if (dueAlerts.isEmpty() || throttle.isThrottled(now) || stopped) {
            return false;
        }
        boolean single = throttle.allowsSingleMessages(dueAlerts.size(), now);
        List<Alert> alerts = single ? dueAlerts.subList(0, 1) : dueAlerts;
        String id = Ids.digest(store.namespace() + channelDigest + source.digestAlerts(alerts));
        AlertMessage message = alerts.size() == 1
                ? AlertMessage.of(id, store.namespace(), alerts.getFirst())
                : AlertMessage.digest(id, store.namespace(), alerts, source.getUntrackedCount());
        try {
            channel.send(message);
        } catch (IOException | RuntimeException e) {
            failedCount.incrementAndGet();
            throttle.recordFailure(store.nowMillis());
            String reason =
                    e instanceof IOException ? e.getMessage() : e.getClass().getName();
            LOG.warn("Could not send \"{}\" to {}, and will try again: {}", message.title(), label, reason);
            return false;
        }
        source.markSent(alerts, now);
        throttle.recordSuccess(single, now);
        deliveredCount.incrementAndGet();
        LOG.info("Sent \"{}\" to {}", message.title(), label);
        return true;
    }

    /** Starts no more messages, and waits for a message in flight to be sent and recorded. */
    void stop(long deadlineNanos) {
        stopped = true;
        try {
            if (sendLock.tryLock(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                sendLock.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    CompletableFuture<?> releaseLock() {
        return lock.release();
    }
}
