package dev.windlass.api.auth;

import static dev.windlass.api.auth.AuthorizedFlows.listQueues;

import dev.windlass.error.NotFoundException;
import dev.windlass.flow.Flow;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Page;
import dev.windlass.schedule.BackfillPreview;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.ScheduleInfo;
import dev.windlass.schedule.SchedulerInfo;
import dev.windlass.schedule.Schedules;
import dev.windlass.schedule.Tick;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations of {@link Schedules}, limited to the schedules whose queue is permitted. */
public final class AuthorizedSchedules {
    private final Schedules schedules;
    private final QueuePermission permission;

    AuthorizedSchedules(Schedules schedules, QueuePermission permission) {
        this.schedules = schedules;
        this.permission = permission;
    }

    public Page<ScheduleInfo> list(int limit, @Nullable String cursor) {
        Page<ScheduleInfo> page = schedules.list(limit, cursor);
        while (permission.isRestricted()) {
            List<ScheduleInfo> visible = page.items().stream()
                    .filter(schedule -> permission.allowsAll(listQueues(schedule.queue(), schedule.payload())))
                    .toList();
            if (page.next() == null || !visible.isEmpty()) {
                // A cursor is a schedule id, so it must be the id of a visible schedule.
                return new Page<>(
                        visible, page.next() == null ? null : visible.getLast().id());
            }
            page = schedules.list(limit, page.next());
        }
        return page;
    }

    public ScheduleInfo get(String id) {
        ScheduleInfo schedule = schedules.get(id);
        permission.checkResource("this schedule", listQueues(schedule.queue(), schedule.payload()));
        return schedule;
    }

    public ScheduleInfo set(Schedule schedule) {
        checkReplacement(schedule);
        return schedules.set(schedule);
    }

    public ScheduleInfo set(Schedule schedule, String expectedVersion) {
        checkReplacement(schedule);
        return schedules.set(schedule, expectedVersion);
    }

    public ScheduleInfo create(Schedule schedule) {
        checkReplacement(schedule);
        return schedules.create(schedule);
    }

    public void delete(String id, String expectedVersion) {
        schedules.delete(checkSchedule(id), expectedVersion);
    }

    public void delete(String id) {
        schedules.delete(checkSchedule(id));
    }

    public ScheduleInfo pause(String id) {
        return schedules.pause(checkSchedule(id));
    }

    public ScheduleInfo resume(String id) {
        return schedules.resume(checkSchedule(id));
    }

    public Enqueued trigger(String id) {
        return schedules.trigger(checkSchedule(id));
    }

    public Enqueued trigger(String id, @Nullable String idempotencyKey) {
        return schedules.trigger(checkSchedule(id), idempotencyKey);
    }

    public BackfillPreview previewBackfill(String id, Instant from, Instant to) {
        return schedules.previewBackfill(checkSchedule(id), from, to);
    }

    public List<Enqueued> backfill(String id, Instant from, Instant to, @Nullable String idempotencyKey) {
        return schedules.backfill(checkSchedule(id), from, to, idempotencyKey);
    }

    public List<Enqueued> backfill(String id, Instant from, Instant to) {
        return schedules.backfill(checkSchedule(id), from, to);
    }

    /** Omits the runs in forbidden queues, which a schedule has if it was moved from another queue. */
    public Page<Tick> runs(String id, int limit, @Nullable String cursor) {
        Page<Tick> page = schedules.runs(checkSchedule(id), limit, cursor);
        List<Tick> visible = page.items().stream()
                .filter(tick -> permission.allows(tick.queue()) || tick.queue().equals(Flow.QUEUE))
                .toList();
        return new Page<>(visible, page.next());
    }

    public SchedulerInfo scheduler() {
        return schedules.scheduler();
    }

    private String checkSchedule(String id) {
        if (permission.isRestricted()) {
            get(id);
        }
        return id;
    }

    private void checkReplacement(Schedule schedule) {
        listQueues(schedule.queue(), schedule.payload()).forEach(permission::checkQueue);
        try {
            checkSchedule(schedule.id());
        } catch (NotFoundException e) {
            // A new schedule has no previous queue to check.
        }
    }
}
