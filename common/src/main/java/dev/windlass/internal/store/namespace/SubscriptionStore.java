package dev.windlass.internal.store.namespace;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.error.NotFoundException;
import dev.windlass.event.Subscription;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.text.Strings;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads and writes the namespace's subscriptions. */
public final class SubscriptionStore {
    private static final Script UPDATE = Script.writing(
            "namespace/update_subscription", RedisKeys.withReceipts("subscriptions", "declaredSubscriptions"));
    private static final Script READ = Script.reading("namespace/read_subscriptions", RedisKeys.of("subscriptions"));

    /**
     * A change to one subscription.
     *
     * @param subscription the new value; no queues deletes the subscription
     * @param expectedQueues the queues that must be stored for the change to apply, or null for no condition
     */
    public record UpdateRequest(
            Subscription subscription,
            UpdateMode mode,
            @Nullable List<String> expectedQueues) {}

    /**
     * The outcome of an {@link UpdateRequest}.
     *
     * @param conflict whether the stored queues differed from {@code expectedQueues}, so that nothing was written
     */
    public record UpdateResponse(boolean existed, boolean changed, boolean conflict) {}

    private final ScriptExecutor redis;

    public SubscriptionStore(ScriptExecutor redis) {
        this.redis = redis;
    }

    /** Every subscription, by type. */
    public List<Subscription> list() {
        return decodeSubscriptions(redis.run(READ, RedisKeys.SHARED, new LuaTable()));
    }

    /** The future completes on the I/O thread. */
    public CompletableFuture<Optional<Subscription>> find(String type) {
        return redis.send(READ, RedisKeys.SHARED, new LuaTable().put("type", Subscription.checkType(type)))
                .thenApply(response -> decodeSubscriptions(response).stream().findFirst());
    }

    /** As {@link #find}, but the future fails with a {@link NotFoundException} if the type has no subscription. */
    public CompletableFuture<Subscription> get(String type) {
        return find(type).thenApply(subscription -> subscription.orElseThrow(() -> createNotFoundError(type)));
    }

    public UpdateResponse update(UpdateRequest request) {
        Subscription subscription = request.subscription();
        LuaTable response = redis.runDurably(
                UPDATE,
                RedisKeys.SHARED,
                new LuaTable()
                        .put("type", subscription.type())
                        .put("queues", subscription.queues())
                        .put("owner", subscription.owner())
                        .put("declarer", requireNonNullElse(subscription.owner(), ""))
                        .put("expectedQueues", request.expectedQueues())
                        .flag("declaring", request.mode() == UpdateMode.DECLARE)
                        .flag("applying", request.mode() == UpdateMode.APPLY));
        return new UpdateResponse(response.is("existed"), response.is("changed"), response.is("conflict"));
    }

    public static NotFoundException createNotFoundError(String type) {
        return new NotFoundException("no queue subscribes to events of type " + Strings.quote(type)
                + "; check the type, or subscribe a queue to it");
    }

    private static List<Subscription> decodeSubscriptions(LuaTable response) {
        List<?> fields = response.list("fields");
        return IntStream.range(0, fields.size() / 2)
                .mapToObj(i -> {
                    LuaTable stored = LuaTable.unpack((byte[]) fields.get(2 * i + 1));
                    return new Subscription(
                            LuaTable.text(fields.get(2 * i)), stored.texts("queues"), stored.textOrNull("owner"));
                })
                .sorted(Comparator.comparing(Subscription::type))
                .toList();
    }
}
