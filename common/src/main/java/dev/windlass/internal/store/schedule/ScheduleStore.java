package dev.windlass.internal.store.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.internal.store.schedule.ScheduleRegistry.Entry;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Page;
import dev.windlass.schedule.Tick;
import dev.windlass.spi.scheduler.TickSequence;
import dev.windlass.spi.worker.JobId;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads, pauses and resumes schedules in their queues. */
public final class ScheduleStore {
    static final Script READ = QueueScripts.reading("schedule/read_schedules");
    private static final Script UPDATE = QueueScripts.writing("schedule/update_schedule");
    private static final int MAX_PROBLEMS_PER_QUEUE = 250;
    private static final int MAX_PAGE_BYTES = 8 << 20;
    private static final int PREFETCH_COUNT = 50;

    private final ScriptExecutor redis;

    public ScheduleStore(ScriptExecutor redis) {
        this.redis = redis;
    }

    /** Empty if the queue does not have the schedule, or the schedule is moving to another queue. */
    Optional<StoredSchedule> find(String queue, String id) {
        return Futures.join(readStates(queue, List.of(id))).getFirst();
    }

    /**
     * Reads a page of schedules by id, which is shorter than {@code limit} if their payloads are large.
     *
     * @param findById looks up a schedule that is not in the queue that its registry entry named
     */
    public Page<StoredSchedule> list(String afterId, int limit, Function<String, Optional<StoredSchedule>> findById) {
        Page<Entry> page = new ScheduleRegistry(redis).listEntries(afterId, limit);
        List<Entry> entries = page.items();
        Map<String, Optional<StoredSchedule>> prefetched = new HashMap<>();
        List<StoredSchedule> schedules = new ArrayList<>();
        long byteCount = 0;
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            if (byteCount > MAX_PAGE_BYTES) {
                return new Page<>(schedules, entries.get(i - 1).id());
            }
            if (!prefetched.containsKey(entry.id())) {
                prefetch(entries.subList(i, Math.min(i + PREFETCH_COUNT, entries.size())), prefetched);
            }
            Optional<StoredSchedule> stored = prefetched
                    .getOrDefault(entry.id(), Optional.empty())
                    .filter(_ -> !entry.hasPendingChange())
                    .or(() -> findById.apply(entry.id()));
            stored.ifPresent(schedules::add);
            byteCount += stored.map(StoredSchedule::payloadBytes).orElse(0);
        }
        return new Page<>(schedules, page.next());
    }

    private void prefetch(List<Entry> entries, Map<String, Optional<StoredSchedule>> prefetched) {
        Map<List<String>, CompletableFuture<List<Optional<StoredSchedule>>>> reads = new HashMap<>();
        groupIdsByQueue(entries.stream().filter(entry -> !prefetched.containsKey(entry.id())))
                .forEach((queue, ids) -> reads.put(ids, readStates(queue, ids)));
        reads.forEach((ids, read) -> {
            List<Optional<StoredSchedule>> schedules = Futures.join(read);
            IntStream.range(0, schedules.size()).forEach(i -> prefetched.put(ids.get(i), schedules.get(i)));
        });
    }

    static Map<String, List<String>> groupIdsByQueue(Stream<Entry> entries) {
        return entries.filter(entry -> entry.queue() != null)
                .collect(Collectors.groupingBy(
                        entry -> requireNonNull(entry.queue()), Collectors.mapping(Entry::id, Collectors.toList())));
    }

    /** Reads as many of the first ids as fit in one response. */
    private CompletableFuture<List<Optional<StoredSchedule>>> readStates(String queue, List<String> ids) {
        return redis.send(READ, queue, new LuaTable().put("view", "states").put("ids", ids))
                .thenApply(response -> response.messages("states").stream()
                        .map(state -> Optional.of(state)
                                .filter(_ -> state.has("id") && !state.is("sealed"))
                                .map(_ -> StoredSchedule.decode(queue, state, response, redis.cipher())))
                        .toList());
    }

    /** Reads the schedules that may have a problem, without their definitions. */
    public List<StoredSchedule> listWithProblems(List<String> queues, Duration overdueAfter) {
        LuaTable request = new LuaTable()
                .put("view", "problems")
                .put("maxCount", MAX_PROBLEMS_PER_QUEUE)
                .put("overdue", overdueAfter.toMillis());
        List<LuaTable> responses = new QueueRegistry(redis).runOnEach(queues, READ, request);
        return IntStream.range(0, queues.size())
                .boxed()
                .flatMap(i -> responses.get(i).messages("states").stream()
                        .map(state -> StoredSchedule.decode(queues.get(i), state, responses.get(i), redis.cipher())))
                .toList();
    }

    /** Reads ticks newest first, from the tick numbered {@code fromNumber} or the latest. */
    public Page<Tick> listTicks(StoredSchedule stored, int limit, @Nullable Long fromNumber) {
        LuaTable request = new LuaTable()
                .put("view", "ticks")
                .put("id", stored.id())
                .put("maxCount", limit)
                .put("from", fromNumber);
        LuaTable response = redis.run(READ, stored.queue(), request);
        ZoneId zone = stored.zone();
        return new Page<>(
                response.messages("ticks").stream()
                        .map(tick -> decodeTick(tick, stored.queue(), zone))
                        .toList(),
                response.has("next") ? Long.toString(response.number("next")) : null);
    }

    private static Tick decodeTick(LuaTable tick, String scheduleQueue, ZoneId zone) {
        String queue = requireNonNullElse(tick.textOrNull("queue"), scheduleQueue);
        return new Tick(
                OffsetDateTime.ofInstant(Instant.ofEpochMilli(tick.number("time")), zone),
                tick.has("kind") ? JsonField.choice("kind", tick.text("kind"), Tick.Kind.class) : Tick.Kind.SCHEDULE,
                JsonField.choice("outcome", tick.text("outcome"), Tick.Result.class),
                tick.textOrNull("reason"),
                queue,
                tick.has("job") ? new JobId(queue, tick.text("job")).toString() : null,
                tick.time("ended"),
                tick.has("took") ? tick.number("took") : null);
    }

    /** Returns false if the schedule has left the queue. */
    public boolean pause(StoredSchedule stored) {
        return !update(stored.queue(), stored.id(), "pause", new LuaTable()).is("absent");
    }

    /** Returns false if the schedule has left the queue. */
    public boolean resume(StoredSchedule stored) {
        long now = redis.nowMillis();
        TickSequence ticks = stored.createTickSequence(stored.requireSchedule());
        LuaTable request = new LuaTable()
                .put("at", now)
                .put("revision", stored.revision())
                .put("due", ticks.next(Math.max(now, stored.cursor())));
        return !update(stored.queue(), stored.id(), "resume", request).is("absent");
    }

    LuaTable update(String queue, String id, String action, LuaTable request) {
        return redis.runDurably(UPDATE, queue, request.put("action", action).put("id", id));
    }
}
