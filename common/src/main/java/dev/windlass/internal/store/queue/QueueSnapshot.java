package dev.windlass.internal.store.queue;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.store.format.JobHeader;
import dev.windlass.queue.OpenCircuit;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSettings;
import dev.windlass.spi.worker.JobId;
import dev.windlass.spi.worker.JobRecord;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a queue's own keys say about it at one moment.
 *
 * @param registered whether the queue has been used since it was last deleted, and so belongs in the registry
 * @param throttledUntil when a throttle that a handler requested ends
 */
public record QueueSnapshot(
        String name,
        boolean registered,
        boolean paused,
        QueueSettings settings,
        long oldestWaitingMillis,
        QueueInfo.Counts counts,
        QueueInfo.Totals totals,
        @Nullable Instant throttledUntil,
        @Nullable String owner,
        @Nullable OpenCircuit circuit,
        int openGroupCircuits,
        int configuredGroups) {

    public QueueInfo toInfo(int workerCount) {
        return new QueueInfo(
                name,
                paused,
                settings,
                workerCount,
                oldestWaitingMillis,
                counts,
                totals,
                throttledUntil,
                owner,
                circuit,
                openGroupCircuits,
                configuredGroups);
    }

    static QueueSnapshot decode(String name, LuaTable response) {
        LuaTable meta = response.message("queue");
        LuaTable counts = meta.message("counts");
        LuaTable totals = meta.message("totals");
        long now = response.number("micros") / 1000;
        return new QueueSnapshot(
                name,
                meta.is("listed"),
                meta.is("paused"),
                StoredSettings.in(response),
                now - findOldestDueTime(response, now),
                new QueueInfo.Counts(
                        counts.number("scheduled"),
                        counts.number("waiting"),
                        counts.number("running"),
                        counts.number("retrying"),
                        counts.number("dead"),
                        counts.number("suspended")),
                new QueueInfo.Totals(
                        totals.number("enqueued"),
                        totals.number("succeeded"),
                        totals.number("failedAttempts"),
                        totals.number("cancelled"),
                        totals.number("died")),
                meta.number("heldUntil") > now ? meta.time("heldUntil") : null,
                meta.textOrNull("owner"),
                decodeCircuit(name, meta),
                (int) meta.number("openCircuits"),
                (int) meta.number("configuredGroups"));
    }

    /** The circuit of {@code owner}, which is a queue's {@code meta} or a group, if it is open. */
    static @Nullable OpenCircuit decodeCircuit(String queue, LuaTable owner) {
        LuaTable circuit = owner.message("circuit");
        return circuit.has("openedAt")
                ? new OpenCircuit(
                        Instant.ofEpochMilli(circuit.number("openedAt")),
                        Instant.ofEpochMilli(circuit.number("probeAt")),
                        new JobId(queue, circuit.text("lastJobId")).toString())
                : null;
    }

    private static long findOldestDueTime(LuaTable response, long now) {
        long oldest = response.has("waitingSince") ? Math.min(now, response.number("waitingSince")) : now;
        for (Object stored : response.list("waitingRecords")) {
            JobRecord record = JobRecord.decode((byte[]) stored);
            oldest = record == null ? oldest : Math.min(oldest, JobHeader.getFirstDueTime(record));
        }
        return oldest;
    }
}
