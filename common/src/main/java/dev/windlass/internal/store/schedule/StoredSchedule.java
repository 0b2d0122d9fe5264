package dev.windlass.internal.store.schedule;

import dev.windlass.cron.Cron;
import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.store.format.JobHeader;
import dev.windlass.internal.store.queue.StoredSettings;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import dev.windlass.queue.QueueSettings;
import dev.windlass.schedule.Schedule;
import dev.windlass.spi.scheduler.DueSchedule;
import dev.windlass.spi.scheduler.TickSequence;
import dev.windlass.spi.scheduler.TickStep;
import dev.windlass.spi.worker.JobRecord;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A schedule as its queue stores it.
 *
 * @param readAt Redis's time when it was read
 * @param queueSettings decoded on demand, since the leader reads thousands of schedules and needs no settings
 */
public record StoredSchedule(
        String queue,
        ScheduleState state,
        ScheduleDefinition definition,
        Instant readAt,
        Supplier<QueueSettings> queueSettings)
        implements DueSchedule {
    private static final int MAX_RUNS_PER_CALL = 100;

    static StoredSchedule decode(String queue, LuaTable state, LuaTable response, ValueCipher cipher) {
        // A copy, so that one schedule does not retain the whole response.
        LuaTable settings = new LuaTable().put("settings", response.bytes("settings"));
        return new StoredSchedule(
                queue,
                ScheduleState.decode(state),
                ScheduleDefinition.unpack(state.bytes("definition"), cipher),
                Instant.ofEpochMilli(response.number("micros") / 1000),
                () -> StoredSettings.in(settings));
    }

    /** A schedule that the registry lists in a queue which has no state for it. */
    static StoredSchedule createMissing(String queue, String id) {
        return decode(
                queue, new LuaTable().put("id", id).put("due", TickSequence.NEVER), new LuaTable(), ValueCipher.NONE);
    }

    /** The group that keeps a schedule's runs from overlapping. */
    static String getGroupName(String scheduleId) {
        return "s" + Ids.digest(scheduleId);
    }

    @Override
    public String id() {
        return state.id();
    }

    @Override
    public long revision() {
        return state.revision();
    }

    @Override
    public long cursor() {
        return state.cursor();
    }

    @Override
    public long dueAt() {
        return state.dueAt();
    }

    @Override
    public @Nullable String error() {
        return state.error() == null ? null : state.error().message();
    }

    @Override
    public boolean isFixedDelay() {
        return state.fixedDelay();
    }

    @Override
    public boolean isAwaitingRun() {
        return state.fixedDelay() && state.unfinishedRunCount() > 0;
    }

    @Override
    public int payloadBytes() {
        return definition.getPayloadBytes().length;
    }

    @Override
    public int maxRunsPerCall() {
        return Math.clamp(NewJob.MAX_PAYLOAD_BYTES / Math.max(1, payloadBytes()), 1, MAX_RUNS_PER_CALL);
    }

    @Override
    public Schedule parseSchedule() {
        return (revision() == 0 ? ScheduleDefinition.unpack(null, ValueCipher.NONE) : definition).parseSchedule(id());
    }

    /** As {@link #parseSchedule()}, but throws a {@link ConflictException} that tells an operator what to do. */
    public Schedule requireSchedule() {
        try {
            return parseSchedule();
        } catch (InvalidInputException e) {
            throw new ConflictException(
                    "schedule \"" + id() + "\" cannot be evaluated: " + e.getMessage() + "; set it again");
        }
    }

    @Override
    public TickSequence createTickSequence(Schedule schedule) {
        return TickSequence.of(schedule, state.anchor(), cursor());
    }

    @Override
    public TickStep.Run createRun(Schedule schedule, long tickTime, long createdAt, boolean catchUp) {
        String jobId = Ids.digest(id() + " " + state.createdRevision() + " " + tickTime);
        return new TickStep.Run(tickTime, jobId, encodeJob(schedule, tickTime, createdAt), catchUp);
    }

    byte[] encodeJob(Schedule schedule, long tickTime, long createdAt) {
        OffsetDateTime scheduledFor = OffsetDateTime.ofInstant(Instant.ofEpochMilli(tickTime), schedule.zone());
        byte[] header = JobHeader.pack(JobOptions.NONE.origin(Origin.NONE.tick(id(), scheduledFor)));
        return JobRecord.stamp(definition.encodeRecord(header), createdAt);
    }

    /** Its zone, or UTC if this JDK does not have that zone. */
    public ZoneId zone() {
        try {
            return Cron.zone(definition.zoneName());
        } catch (InvalidInputException e) {
            return ZoneOffset.UTC;
        }
    }

    /** A digest of the definition, so that a tick, a pause or an identical declaration causes no edit conflict. */
    public String computeVersion() {
        String fieldDigests = ScheduleDefinition.FIELD_NAMES.stream()
                .map(definition::getField)
                .map(value -> value == null ? "" : Ids.digest(value))
                .collect(Collectors.joining(","));
        return Ids.digest(state.createdRevision() + " " + fieldDigests);
    }

    /** Whether storing {@code other} would change anything. With a null {@code owner}, the stored owner stays. */
    boolean differsFrom(ScheduleDefinition other, @Nullable String owner) {
        return revision() == 0 || !definition.hasSameFields(other) || (owner != null && !owner.equals(state.owner()));
    }
}
