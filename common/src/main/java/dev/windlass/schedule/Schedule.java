package dev.windlass.schedule;

import static java.util.Objects.requireNonNull;

import dev.windlass.cron.Cron;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Validation;
import dev.windlass.job.Job;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import java.net.URI;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A job to enqueue again and again. It is immutable, and each value is checked as it is set. It has exactly one of
 * {@code cron}, {@code every} and {@code after}.
 *
 * @param payload a {@link JsonText}, which is kept byte for byte, or any value that Jackson can write
 * @param every a fixed rate, counted from when it was set
 * @param after the wait from the end of one run to the next tick
 * @param zone the zone of the cron expression, and of each run's {@code scheduledFor}
 * @param startWithin no automatic attempt starts later than this after its tick
 * @param expectSuccessWithin the schedule is in trouble if a tick has no success by then
 * @param pingUrl for a scheduler to call after each success. It is a secret, so it is never stored or printed
 */
public record Schedule(
        String id,
        String queue,
        Object payload,
        @Nullable Cron cron,
        @Nullable Duration every,
        @Nullable Duration after,
        ZoneId zone,
        Overlap overlap,
        Missed missed,
        @Nullable Duration startWithin,
        @Nullable Duration expectSuccessWithin,
        @Nullable URI pingUrl) {

    /** The shortest {@code every} and {@code after}. */
    public static final Duration SHORTEST_INTERVAL = Duration.ofMillis(100);

    static final ZoneId UTC = Cron.zone("UTC");

    public Schedule {
        Validation.name("id", id);
        var unused = NewJob.of(queue, payload);
        if (Stream.of(cron, every, after).filter(Objects::nonNull).count() != 1) {
            throw new InvalidInputException("", "expected exactly one of cron, every and after");
        }
        zone = Cron.zone(zone.getId());
        cron = cron == null || cron.zone().equals(zone) ? cron : Cron.of(cron.expression(), zone);
        every = interval("every", every);
        after = interval("after", after);
        startWithin = startWithin == null ? null : Durations.positive("startWithin", startWithin);
        expectSuccessWithin =
                expectSuccessWithin == null ? null : Durations.positive("expectSuccessWithin", expectSuccessWithin);
        pingUrl = pingUrl == null ? null : Validation.url("pingUrl", pingUrl);
    }

    /** Enqueues the job at each tick of a cron expression. */
    public static Schedule of(String id, Cron cron, Job job) {
        return timed(id, job, cron, null, null);
    }

    /** Enqueues the job at a fixed rate. The first tick is one interval after the schedule is stored. */
    public static Schedule every(String id, Duration interval, Job job) {
        return timed(id, job, null, interval, null);
    }

    /** Enqueues the job this long after its last run has ended, and first, this long after the schedule is stored. */
    public static Schedule after(String id, Duration wait, Job job) {
        return timed(id, job, null, null, wait);
    }

    /** Reads a schedule as a file has it, {@code pingUrl} included. */
    public static Schedule fromJson(String id, JsonNode object) {
        return ScheduleReader.fromFile(id, JsonField.root(object));
    }

    /** Reads the body of a request. It keeps the payload byte for byte, and refuses a {@code pingUrl}. */
    public static Schedule read(String id, byte[] json) {
        return ScheduleReader.fromBody(id, json);
    }

    public Schedule zone(ZoneId other) {
        return with(payload, other, overlap, missed, startWithin, expectSuccessWithin);
    }

    public Schedule overlap(Overlap rule) {
        return with(payload, zone, rule, missed, startWithin, expectSuccessWithin);
    }

    public Schedule missed(Missed rule) {
        return with(payload, zone, overlap, rule, startWithin, expectSuccessWithin);
    }

    public Schedule startWithin(Duration time) {
        return with(payload, zone, overlap, missed, time, expectSuccessWithin);
    }

    public Schedule expectSuccessWithin(Duration time) {
        return with(payload, zone, overlap, missed, startWithin, time);
    }

    public Schedule payload(Object other) {
        return with(other, zone, overlap, missed, startWithin, expectSuccessWithin);
    }

    private Schedule with(
            Object newPayload,
            ZoneId newZone,
            Overlap onOverlap,
            Missed onMissed,
            @Nullable Duration start,
            @Nullable Duration success) {
        return new Schedule(
                id, queue, newPayload, cron, every, after, newZone, onOverlap, onMissed, start, success, pingUrl);
    }

    private static Schedule timed(
            String id, Job job, @Nullable Cron cron, @Nullable Duration every, @Nullable Duration after) {
        NewJob full = NewJob.of(job);
        if (!full.options().isEmpty()) {
            throw new InvalidInputException("", "a scheduled job takes no options; set them on its queue");
        }
        ZoneId zone = cron == null ? UTC : cron.zone();
        return new Schedule(
                id,
                full.queue(),
                full.payload(),
                cron,
                every,
                after,
                zone,
                Overlap.SKIP,
                Missed.ONCE,
                null,
                null,
                null);
    }

    private static @Nullable Duration interval(String field, @Nullable Duration time) {
        if (time != null && Durations.check(field, time).compareTo(SHORTEST_INTERVAL) < 0) {
            throw new InvalidInputException(
                    field,
                    "expected at least " + Durations.format(SHORTEST_INTERVAL) + ", got " + Durations.format(time));
        }
        return time == null ? null : Durations.check(field, time);
    }

    /** Its timing as text, such as {@code cron 0 3 * * *} or {@code every 5m}. */
    public String formatTiming() {
        if (cron != null) {
            return "cron " + cron.expression();
        }
        return every != null ? "every " + Durations.format(every) : "after " + Durations.format(requireNonNull(after));
    }

    /** Its timing and queue, without the payload or the URL. */
    @Override
    public String toString() {
        return id + ": " + formatTiming() + " (" + zone + ") on " + queue;
    }
}
