package dev.windlass.internal.store.queue;

import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.store.format.FastPathRules;
import dev.windlass.internal.store.format.WorkflowLimits;

/**
 * Scripts over the keys of queues. A call declares only each queue's {@code meta}, which routes it, and the script derives
 * the other names, which have the same hash tag. Declaring all 30 would cost more than a typical call's own work.
 */
public final class QueueScripts {
    private static final RedisKeys DECLARED_KEYS = RedisKeys.of("meta");

    /** A queue's counters and settings. */
    public static final Script READ_QUEUE = reading("queue/read_queue");

    /** One batch of a queue's maintenance. */
    public static final Script MAINTAIN_QUEUE = writing("queue/maintain_queue");

    private QueueScripts() {}

    public static Script reading(String name) {
        return addGeneratedModules(Script.reading(name, DECLARED_KEYS));
    }

    public static Script writing(String name) {
        return addGeneratedModules(Script.writing(name, DECLARED_KEYS));
    }

    private static Script addGeneratedModules(Script script) {
        return script.withModule("default_rules", StoredSettings.defaultRules())
                .withModule("workflow_limits", WorkflowLimits.toLuaModule())
                .withModule("fast_path", FastPathRules.toLuaModule());
    }
}
