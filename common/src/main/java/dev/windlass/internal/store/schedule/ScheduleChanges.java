package dev.windlass.internal.store.schedule;

import dev.windlass.error.StorageException;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.store.schedule.ScheduleRegistry.Entry;
import dev.windlass.internal.store.schedule.ScheduleRegistry.PendingChange;
import dev.windlass.internal.util.Futures;
import dev.windlass.internal.util.Ids;
import dev.windlass.schedule.Overlap;
import dev.windlass.schedule.Schedule;
import dev.windlass.spi.scheduler.TickSequence;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The protocol for changing a schedule, whose registry entry and queue are in different slots. A change is first recorded in
 * the registry, and then applied in idempotent steps, so any process that finds a pending change completes it. A move seals
 * the schedule in its old queue before the new queue takes over its cursor, so the two never both fire.
 */
final class ScheduleChanges {
    /** An entry with no pending change, and the schedule at that revision or a later one. */
    record Snapshot(Entry entry, Optional<StoredSchedule> stored) {
        boolean differsFrom(ScheduleDefinition definition, @Nullable String owner) {
            return stored.map(schedule -> schedule.differsFrom(definition, owner))
                    .orElse(true);
        }
    }

    private final ScriptExecutor redis;
    private final ScheduleRegistry registry;
    private final ScheduleStore store;

    ScheduleChanges(ScriptExecutor redis) {
        this.redis = redis;
        this.registry = new ScheduleRegistry(redis);
        this.store = new ScheduleStore(redis);
    }

    /** Completes any pending change, and returns the entry after it. */
    Entry completePendingChange(String id) {
        Entry entry = registry.getEntry(id);
        for (; entry.hasPendingChange(); entry = registry.getEntry(id)) {
            registry.resumeChange(id).ifPresent(this::applyChange);
        }
        return entry;
    }

    Snapshot readSnapshot(String id) {
        Entry entry = completePendingChange(id);
        while (entry.queue() != null) {
            Optional<StoredSchedule> stored = store.find(entry.queue(), id);
            if (stored.isPresent()) {
                return new Snapshot(entry, stored);
            }
            Entry latest = completePendingChange(id);
            if (latest.revision() == entry.revision()) {
                return new Snapshot(entry, Optional.of(StoredSchedule.createMissing(entry.queue(), id)));
            }
            entry = latest;
        }
        return new Snapshot(entry, Optional.empty());
    }

    /** Stores the definition. Returns false, and changes nothing, if another change came after {@code expected}. */
    boolean tryPut(
            Snapshot expected,
            ScheduleDefinition definition,
            @Nullable String owner,
            @Nullable DeclarationDigests declaration) {
        Schedule schedule = definition.parseSchedule(expected.entry().id());
        Futures.join(new QueueRegistry(redis).add(schedule.queue()));
        long now = redis.nowMillis();
        TickSequence ticks = TickSequence.of(schedule, now, now);
        boolean isCron = schedule.cron() != null;
        String storedOwner =
                expected.stored().map(stored -> stored.state().owner()).orElse(null);
        LuaTable request = new LuaTable()
                .put("definition", definition.pack())
                .put("rules", encodeRules(schedule))
                .put("owner", owner != null ? owner : storedOwner)
                .put("timing", Ids.digest(schedule.formatTiming() + (isCron ? " " + schedule.zone() : "")))
                .put("at", now)
                .put("due", ticks.next(now))
                .put("previous", isCron ? Math.max(0, ticks.previous(now)) : null);
        return tryChange(expected.entry(), schedule.queue(), declaration, request);
    }

    /** Deletes the schedule. Returns false, and changes nothing, if another change came after {@code expected}. */
    boolean tryDelete(Entry expected, @Nullable DeclarationDigests declaration) {
        return tryChange(expected, null, declaration, new LuaTable());
    }

    /** The fields that scripts enforce. */
    private static LuaTable encodeRules(Schedule schedule) {
        return new LuaTable()
                .put("overlap", schedule.overlap().toString())
                .put("group", schedule.overlap() == Overlap.ALLOW ? null : StoredSchedule.getGroupName(schedule.id()))
                .put("after", toMillis(schedule.after()))
                .put("startWithin", toMillis(schedule.startWithin()))
                .put("expect", toMillis(schedule.expectSuccessWithin()));
    }

    private static @Nullable Long toMillis(@Nullable Duration duration) {
        return duration == null ? null : duration.toMillis();
    }

    private boolean tryChange(
            Entry expected, @Nullable String queue, @Nullable DeclarationDigests declaration, LuaTable putRequest) {
        Optional<PendingChange> change = registry.beginChange(expected, queue, declaration, putRequest);
        try {
            if (change.isPresent() && !applyChange(change.get())) {
                completePendingChange(expected.id());
            }
        } catch (StorageException e) {
            // The change is recorded, so it takes effect as soon as any process can complete it.
            throw e.withOutcomeUnknown(true);
        }
        return change.isPresent();
    }

    /** Returns false if a queue has seen a later fencing token. */
    private boolean applyChange(PendingChange change) {
        String target = change.entry().queue();
        String source = Objects.equals(change.entry().previousQueue(), target)
                ? null
                : change.entry().previousQueue();
        if (target != null) {
            LuaTable sealed = source == null ? new LuaTable() : sendStep(change, source, "seal", new LuaTable());
            LuaTable put = change.putRequest().put("moved", sealed.has("moved") ? sealed.message("moved") : null);
            if (sealed.is("stale") || sendStep(change, target, "put", put).is("stale")) {
                return false;
            }
        }
        if (source != null && sendStep(change, source, "remove", new LuaTable()).is("stale")) {
            return false;
        }
        registry.commitChange(change);
        return true;
    }

    private LuaTable sendStep(PendingChange change, String queue, String action, LuaTable request) {
        return store.update(queue, change.entry().id(), action, request.put("revision", change.fencingToken()));
    }
}
