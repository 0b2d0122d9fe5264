package dev.windlass.api.auth;

import dev.windlass.error.NotFoundException;
import dev.windlass.event.Subscription;
import dev.windlass.event.Subscriptions;
import java.util.List;

/** The operations of {@link Subscriptions}, limited to the subscriptions whose queues are all permitted. */
public final class AuthorizedSubscriptions {
    private final Subscriptions subscriptions;
    private final QueuePermission permission;

    AuthorizedSubscriptions(Subscriptions subscriptions, QueuePermission permission) {
        this.subscriptions = subscriptions;
        this.permission = permission;
    }

    public List<Subscription> list() {
        return subscriptions.list().stream()
                .filter(subscription -> permission.allowsAll(subscription.queues()))
                .toList();
    }

    public Subscription get(String type) {
        Subscription subscription = subscriptions.get(type);
        permission.checkResource("this subscription", subscription.queues());
        return subscription;
    }

    public Subscription set(String type, List<String> queues) {
        checkReplacement(type, queues);
        return subscriptions.set(type, queues);
    }

    public Subscription set(String type, List<String> queues, String expectedVersion) {
        checkReplacement(type, queues);
        return subscriptions.set(type, queues, expectedVersion);
    }

    public Subscription create(String type, List<String> queues) {
        checkReplacement(type, queues);
        return subscriptions.create(type, queues);
    }

    public void delete(String type, String expectedVersion) {
        subscriptions.delete(permission.isRestricted() ? get(type).type() : type, expectedVersion);
    }

    public void delete(String type) {
        subscriptions.delete(get(type).type());
    }

    /** A subscriber receives every producer's events of the type, so a restricted permission cannot add a new type. */
    private void checkReplacement(String type, List<String> queues) {
        queues.forEach(permission::checkQueue);
        if (permission.isRestricted()) {
            try {
                get(type);
            } catch (NotFoundException e) {
                permission.checkAllQueues();
            }
        }
    }
}
