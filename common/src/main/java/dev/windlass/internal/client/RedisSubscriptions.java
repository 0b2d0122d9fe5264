package dev.windlass.internal.client;

import dev.windlass.audit.Audit;
import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.event.Subscription;
import dev.windlass.event.Subscriptions;
import dev.windlass.internal.store.namespace.SubscriptionStore;
import dev.windlass.internal.store.namespace.SubscriptionStore.UpdateRequest;
import dev.windlass.internal.store.namespace.SubscriptionStore.UpdateResponse;
import dev.windlass.internal.store.namespace.UpdateMode;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Futures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Implements {@link Subscriptions}, and records each change in the audit log. */
public final class RedisSubscriptions implements Subscriptions {
    private final SubscriptionStore store;
    private final Audit audit;

    public RedisSubscriptions(SubscriptionStore store, Audit audit) {
        this.store = store;
        this.audit = audit;
    }

    @Override
    public List<Subscription> list() {
        return store.list();
    }

    @Override
    public Subscription get(String type) {
        return Futures.join(getAsync(type));
    }

    @Override
    public CompletableFuture<Subscription> getAsync(String type) {
        return store.get(type);
    }

    @Override
    public Subscription set(String type, List<String> queues) {
        return setQueues(type, queues, null);
    }

    @Override
    public Subscription set(String type, List<String> queues, String expectedVersion) {
        return setQueues(type, queues, readQueuesAtVersion(type, expectedVersion));
    }

    @Override
    public Subscription create(String type, List<String> queues) {
        return setQueues(type, queues, List.of());
    }

    @Override
    public void declare(Subscription subscription) {
        update(new UpdateRequest(subscription, UpdateMode.DECLARE, null));
    }

    @Override
    public boolean apply(Subscription subscription) {
        return update(new UpdateRequest(subscription, UpdateMode.APPLY, null)).changed();
    }

    @Override
    public void delete(String type) {
        deleteSubscription(type, null);
    }

    @Override
    public void delete(String type, String expectedVersion) {
        deleteSubscription(type, readQueuesAtVersion(type, expectedVersion));
    }

    private Subscription setQueues(String type, List<String> queues, @Nullable List<String> expectedQueues) {
        if (queues.isEmpty()) {
            throw new InvalidInputException("queues", "is empty; name a queue, or delete the subscription");
        }
        Subscription subscription = new Subscription(type, queues, null);
        update(new UpdateRequest(subscription, UpdateMode.SET, expectedQueues));
        return subscription;
    }

    private void deleteSubscription(String type, @Nullable List<String> expectedQueues) {
        if (!update(new UpdateRequest(new Subscription(type, List.of(), null), UpdateMode.SET, expectedQueues))
                .existed()) {
            throw SubscriptionStore.createNotFoundError(type);
        }
    }

    /** The script compares these queues again, which makes the check and the write atomic. */
    private List<String> readQueuesAtVersion(String type, String expectedVersion) {
        Subscription stored = Futures.join(store.find(type))
                .orElseThrow(() -> createConflictError(type, "was deleted after it was read"));
        if (!stored.version().equals(expectedVersion)) {
            throw createConflictError(
                    type, "was changed after it was read; its queues are now " + String.join(", ", stored.queues()));
        }
        return stored.queues();
    }

    private UpdateResponse update(UpdateRequest request) {
        Subscription subscription = request.subscription();
        UpdateResponse response = store.update(request);
        if (response.conflict()) {
            boolean creating = List.of().equals(request.expectedQueues());
            throw createConflictError(
                    subscription.type(), creating ? "already exists" : "was changed or deleted after it was read");
        }
        if (response.changed()) {
            String action = subscription.queues().isEmpty() ? "subscription.delete" : "subscription.set";
            audit.record(action, subscription.type(), String.join(", ", subscription.queues()));
        }
        return response;
    }

    private static ConflictException createConflictError(String type, String problem) {
        return new ConflictException("subscription " + Strings.quote(type) + " " + problem);
    }
}
