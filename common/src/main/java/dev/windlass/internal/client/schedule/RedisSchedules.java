package dev.windlass.internal.client.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.audit.Audit;
import dev.windlass.error.ConflictException;
import dev.windlass.error.NotFoundException;
import dev.windlass.error.PartialBatchException;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.schedule.ManualRunStore;
import dev.windlass.internal.store.schedule.ScheduleEditor;
import dev.windlass.internal.store.schedule.ScheduleEditor.Precondition;
import dev.windlass.internal.store.schedule.ScheduleRegistry;
import dev.windlass.internal.store.schedule.ScheduleStore;
import dev.windlass.internal.store.schedule.StoredSchedule;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Page;
import dev.windlass.job.internal.Pages;
import dev.windlass.schedule.BackfillPreview;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.ScheduleInfo;
import dev.windlass.schedule.SchedulerInfo;
import dev.windlass.schedule.Schedules;
import dev.windlass.schedule.Tick;
import dev.windlass.schedule.Trouble;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Validates each call, delegates it to the store, and records changes in the audit log. */
public final class RedisSchedules implements Schedules {
    private final ScriptExecutor redis;
    private final Audit audit;
    private final ScheduleRestorer restorer;
    private final ScheduleRegistry registry;
    private final ScheduleStore store;
    private final ScheduleEditor editor;
    private final ManualRunStore manualRuns;

    public RedisSchedules(ScriptExecutor redis, PayloadCodec codec, Audit audit, ScheduleRestorer restorer) {
        this.redis = redis;
        this.audit = audit;
        this.restorer = restorer;
        this.registry = new ScheduleRegistry(redis);
        this.store = new ScheduleStore(redis);
        this.editor = new ScheduleEditor(redis, codec);
        this.manualRuns = new ManualRunStore(redis);
    }

    @Override
    public Page<ScheduleInfo> list(int limit, @Nullable String cursor) {
        Validation.range("limit", limit, 1, Page.MAX_LIMIT);
        if (cursor != null && !Validation.isName(cursor)) {
            throw Pages.badCursor();
        }
        Page<StoredSchedule> page = store.list(requireNonNullElse(cursor, ""), limit, editor::find);
        return new Page<>(page.items().stream().map(ScheduleDescriber::describe).toList(), page.next());
    }

    @Override
    public Stream<ScheduleInfo> stream() {
        return Pages.stream(cursor -> list(ScriptExecutor.BATCH, cursor));
    }

    @Override
    public ScheduleInfo get(String id) {
        return ScheduleDescriber.describe(getStored(id));
    }

    @Override
    public ScheduleInfo set(Schedule schedule) {
        return setIf(schedule, Precondition.NONE);
    }

    @Override
    public ScheduleInfo set(Schedule schedule, String expectedVersion) {
        return setIf(schedule, requireVersion(schedule.id(), expectedVersion));
    }

    @Override
    public ScheduleInfo create(Schedule schedule) {
        return setIf(schedule, stored -> {
            if (stored.isPresent()) {
                throw new ConflictException(
                        "schedule " + Strings.quote(schedule.id()) + " already exists; edit it, or choose another id");
            }
        });
    }

    @Override
    public boolean declare(Schedule schedule, @Nullable String owner) {
        boolean changed = editor.declare(schedule, owner);
        restorer.register(schedule.id(), () -> auditIfChanged(editor.restore(schedule, owner), schedule));
        return auditIfChanged(changed, schedule);
    }

    @Override
    public boolean undeclare(String id) {
        restorer.unregister(Validation.name("id", id));
        boolean deleted = editor.undeclare(id);
        if (deleted) {
            audit.record("schedule.delete", id, "");
        }
        return deleted;
    }

    @Override
    public boolean apply(Schedule schedule, @Nullable String owner) {
        return auditIfChanged(editor.apply(schedule, owner), schedule);
    }

    @Override
    public boolean wouldChange(Schedule schedule, @Nullable String owner) {
        return editor.wouldChange(schedule, owner);
    }

    @Override
    public ScheduleInfo pause(String id) {
        updateInCurrentQueue(id, store::pause);
        audit.record("schedule.pause", id, "");
        return get(id);
    }

    @Override
    public ScheduleInfo resume(String id) {
        updateInCurrentQueue(id, store::resume);
        audit.record("schedule.resume", id, "");
        return get(id);
    }

    @Override
    public Enqueued trigger(String id, @Nullable String idempotencyKey) {
        StoredSchedule stored = getStored(id);
        Enqueued run = manualRuns
                .addRuns(stored, Tick.Kind.TRIGGER, List.of(redis.nowMillis()), validateKey(idempotencyKey))
                .getFirst();
        if (!run.duplicate()) {
            audit.record("schedule.trigger", id, run.id());
        }
        return run;
    }

    @Override
    public List<Enqueued> backfill(String id, Instant from, Instant to, @Nullable String idempotencyKey) {
        BackfillRange range = new BackfillRange(from, to);
        StoredSchedule stored = getStored(id);
        List<Enqueued> runs;
        try {
            runs = manualRuns.addRuns(
                    stored, Tick.Kind.BACKFILL, range.listTickTimes(stored), validateKey(idempotencyKey));
        } catch (PartialBatchException e) {
            audit.record(
                    "schedule.backfill", id, e.acceptedIds().size() + " runs from " + from + ", and then it failed");
            throw e;
        }
        long addedCount = runs.stream().filter(run -> !run.duplicate()).count();
        if (addedCount > 0) {
            audit.record("schedule.backfill", id, addedCount + " runs from " + from + " to " + to);
        }
        return runs;
    }

    @Override
    public BackfillPreview previewBackfill(String id, Instant from, Instant to) {
        return new BackfillRange(from, to).createPreview(getStored(id));
    }

    @Override
    public void delete(String id) {
        deleteIf(id, Precondition.NONE);
    }

    @Override
    public void delete(String id, String expectedVersion) {
        deleteIf(id, requireVersion(id, expectedVersion));
    }

    @Override
    public Page<Tick> runs(String id, int limit, @Nullable String cursor) {
        Validation.range("limit", limit, 1, Page.MAX_LIMIT);
        if (cursor != null && !cursor.matches("\\d{1,14}")) {
            throw Pages.badCursor();
        }
        return store.listTicks(getStored(id), limit, cursor == null ? null : Long.valueOf(cursor));
    }

    @Override
    public List<Trouble> troubles() {
        return listTroubles(registry.listQueues());
    }

    @Override
    public List<Trouble> troubles(String queue) {
        return listTroubles(List.of(Validation.name("queue", queue)));
    }

    @Override
    public List<String> queues() {
        return registry.listQueues();
    }

    @Override
    public SchedulerInfo scheduler() {
        return registry.getSchedulerInfo();
    }

    private ScheduleInfo setIf(Schedule schedule, Precondition precondition) {
        auditIfChanged(editor.set(schedule, precondition), schedule);
        return get(schedule.id());
    }

    private void deleteIf(String id, Precondition precondition) {
        if (!Validation.isName(id) || !editor.delete(id, precondition)) {
            throw createNotFound(id);
        }
        audit.record("schedule.delete", id, "");
    }

    private static Precondition requireVersion(String id, String expectedVersion) {
        return stored -> {
            if (stored.isEmpty()) {
                throw new ConflictException("schedule " + Strings.quote(id) + " has been deleted since it was read");
            }
            if (!stored.get().computeVersion().equals(expectedVersion)) {
                throw new ConflictException("schedule " + Strings.quote(id)
                        + " has changed since it was read; read it again, and reapply the change");
            }
        };
    }

    private List<Trouble> listTroubles(List<String> queues) {
        return store.listWithProblems(queues, Trouble.OVERDUE_AFTER).stream()
                .flatMap(stored -> ScheduleProblems.listTroubles(stored).stream())
                .sorted(Comparator.comparing(Trouble::schedule).thenComparing(Trouble::kind))
                .toList();
    }

    private StoredSchedule getStored(String id) {
        return Optional.of(id).filter(Validation::isName).flatMap(editor::find).orElseThrow(() -> createNotFound(id));
    }

    /** Retries while the schedule moves between the read and the update. A schedule with no state fails instead. */
    private void updateInCurrentQueue(String id, Predicate<StoredSchedule> tryUpdate) {
        for (StoredSchedule stored = getStored(id); !tryUpdate.test(stored); stored = getStored(id)) {
            stored.requireSchedule();
        }
    }

    private boolean auditIfChanged(boolean changed, Schedule schedule) {
        if (changed) {
            audit.record("schedule.set", schedule.id(), schedule.toString());
        }
        return changed;
    }

    private static @Nullable String validateKey(@Nullable String idempotencyKey) {
        return idempotencyKey == null ? null : Validation.key("idempotencyKey", idempotencyKey);
    }

    private static NotFoundException createNotFound(String id) {
        return new NotFoundException("there is no schedule " + Strings.quote(id));
    }
}
