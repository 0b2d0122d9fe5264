package dev.windlass.internal.store.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.internal.redis.LuaTable;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What scripts keep of a schedule. Times are in epoch milliseconds.
 *
 * @param revision that of the latest edit, or 0 if the state is missing or corrupt
 * @param createdRevision distinguishes the schedule from an earlier one with the same id
 * @param anchor when its timing was set, from which {@code every} counts
 * @param sealed whether it is moving to another queue
 * @param successDeadline when {@code expectSuccessWithin} ends for the oldest tick that has had no success
 */
public record ScheduleState(
        String id,
        long revision,
        long createdRevision,
        long cursor,
        long dueAt,
        long anchor,
        @Nullable String owner,
        boolean paused,
        boolean sealed,
        boolean fixedDelay,
        long unfinishedRunCount,
        @Nullable Instant lastSuccessAt,
        @Nullable EvaluationError error,
        @Nullable MissedTicks missedTicks,
        @Nullable SkippedTicks skippedTicks,
        @Nullable SuccessDeadline successDeadline) {

    public record EvaluationError(Instant since, String message) {}

    public record MissedTicks(Instant since, Instant first, Instant last) {}

    public record SkippedTicks(Instant since, long count) {}

    public record SuccessDeadline(Instant tickTime, Duration timeout) {
        public Instant expiresAt() {
            return tickTime.plus(timeout);
        }
    }

    static ScheduleState decode(LuaTable state) {
        LuaTable rules = state.message("rules");
        return new ScheduleState(
                state.text("id"),
                state.number("revision"),
                state.number("born"),
                state.number("cursor"),
                state.number("due"),
                state.number("anchor"),
                state.textOrNull("owner"),
                state.is("paused"),
                state.is("sealed"),
                rules.has("after"),
                state.number("unfinished"),
                state.time("lastSuccess"),
                state.has("error") ? new EvaluationError(getTime(state, "errorAt"), state.text("error")) : null,
                state.has("missedAt") ? decodeMissedTicks(state) : null,
                state.has("skippingAt") ? new SkippedTicks(getTime(state, "skippingAt"), state.number("skips")) : null,
                state.has("owed") && rules.has("expect")
                        ? new SuccessDeadline(getTime(state, "owed"), Duration.ofMillis(rules.number("expect")))
                        : null);
    }

    private static MissedTicks decodeMissedTicks(LuaTable state) {
        Instant last = getTime(state, "lastMissed");
        return new MissedTicks(getTime(state, "missedAt"), requireNonNullElse(state.time("firstMissed"), last), last);
    }

    private static Instant getTime(LuaTable state, String field) {
        return Instant.ofEpochMilli(state.number(field));
    }
}
