package dev.windlass.api.auth;

import dev.windlass.Windlass;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.QueueSources;
import java.util.List;

/** The operations of {@link Queues}, limited to the permitted queues. */
public final class AuthorizedQueues {
    private final Windlass windlass;
    private final QueuePermission permission;

    AuthorizedQueues(Windlass windlass, QueuePermission permission) {
        this.windlass = windlass;
        this.permission = permission;
    }

    public List<QueueInfo> list() {
        return windlass.queues().list().stream()
                .filter(queue -> permission.allows(queue.name()))
                .toList();
    }

    public List<String> names() {
        return windlass.queues().names().stream().filter(permission::allows).toList();
    }

    public QueueInfo get(String queue) {
        return windlass.queues().get(permission.checkQueue(queue));
    }

    /** {@code onDead} enqueues jobs on the queue that it names, so that queue must be permitted too. */
    public QueueInfo update(String queue, QueueSettings settings) {
        settings.onDead().ifPresent(permission::checkQueue);
        return windlass.queues().update(permission.checkQueue(queue), settings);
    }

    public QueueInfo pause(String queue) {
        return windlass.queues().pause(permission.checkQueue(queue));
    }

    public QueueInfo resume(String queue) {
        return windlass.queues().resume(permission.checkQueue(queue));
    }

    public void delete(String queue, boolean force) {
        windlass.queues().delete(permission.checkQueue(queue), force);
    }

    public void deleteConfirmed(String queue, long confirmedJobCount, long confirmedEnqueuedTotal) {
        windlass.queues().deleteConfirmed(permission.checkQueue(queue), confirmedJobCount, confirmedEnqueuedTotal);
    }

    public long purge(String queue) {
        return windlass.queues().purge(permission.checkQueue(queue));
    }

    /** Needs no filter: the queue's own jobs already show their schedule ids and event types. */
    public QueueSources listSources(String queue) {
        return windlass.queues().listSources(permission.checkQueue(queue));
    }
}
