package dev.windlass.internal.store.namespace;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.redis.ConnectionRole;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptCall;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Futures;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The names of a namespace's queues. It is in another slot than the queues, so a name goes in before its first job. */
public final class QueueRegistry {
    public static final int MAX_QUEUES = 10_000;

    private static final RedisKeys KEYS = RedisKeys.of("queues", "format");
    private static final Script CHANGE = Script.writing("namespace/update_queue_registry", KEYS);
    private static final Script LIST = Script.reading("namespace/update_queue_registry", KEYS);

    private final ScriptExecutor redis;

    public QueueRegistry(ScriptExecutor redis) {
        this.redis = redis;
    }

    public CompletableFuture<Void> add(String queue) {
        LuaTable request = new LuaTable().put("add", queue).put("maxQueues", MAX_QUEUES);
        return redis.send(ScriptCall.of(CHANGE, RedisKeys.SHARED, request).on(ConnectionRole.DURABLE))
                .thenAccept(reply -> {
                    if (reply.is("full")) {
                        throw new InvalidInputException(
                                "queue",
                                "there are " + MAX_QUEUES
                                        + " queues, which is the limit; delete some, or use groups in one queue");
                    }
                });
    }

    public void remove(String queue) {
        redis.runDurably(CHANGE, RedisKeys.SHARED, new LuaTable().put("remove", queue));
    }

    /** Checks that Redis runs a script, and that this release knows the store's format. */
    public void ping() {
        redis.run(LIST, RedisKeys.SHARED, new LuaTable());
    }

    /** Redis's time, even for a client that has had no reply yet to learn it from. */
    public Instant now() {
        ping();
        return redis.now();
    }

    /** Every name, in order. */
    public List<String> names() {
        return redis.run(LIST, RedisKeys.SHARED, new LuaTable().put("list", true)).texts("names").stream()
                .sorted()
                .toList();
    }

    /** The one queue that must exist, or with none named, all of them. */
    public List<String> select(@Nullable String queue) {
        if (queue == null) {
            return names();
        }
        if (!contains(queue)) {
            throw new NotFoundException(
                    "there is no queue \"" + queue + "\"",
                    Strings.nearest(queue, names())
                            .filter(name -> !name.equals(queue))
                            .orElse(null));
        }
        return List.of(queue);
    }

    private boolean contains(String queue) {
        LuaTable request = new LuaTable().put("find", Validation.name("queue", queue));
        return redis.run(LIST, RedisKeys.SHARED, request).is("found");
    }

    /** Runs a script on each queue, a few at a time so that Redis serves others in between. */
    public List<LuaTable> runOnEach(List<String> queues, Script script, LuaTable request) {
        List<LuaTable> replies = new ArrayList<>();
        for (int from = 0; from < queues.size(); from += 64) {
            List<String> some = queues.subList(from, Math.min(from + 64, queues.size()));
            replies.addAll(Futures.join(Futures.all(some.stream()
                    .map(queue -> redis.send(script, queue, request))
                    .toList())));
        }
        return replies;
    }
}
