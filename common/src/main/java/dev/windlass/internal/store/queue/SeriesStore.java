package dev.windlass.internal.store.queue;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptCall;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.util.Futures;
import dev.windlass.series.Chart;
import dev.windlass.series.Point;
import dev.windlass.series.Window;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and extends the time series of a queue, or of the namespace. */
public final class SeriesStore {
    private static final Logger LOG = LoggerFactory.getLogger(SeriesStore.class);
    private static final Script READ = Script.reading("queue/read_time_series", RedisKeys.SERIES);
    private static final Script ADD = QueueScripts.writing("queue/add_time_series");
    private static final List<LuaTable> WINDOWS = Stream.of(Window.values())
            .map(window -> new LuaTable()
                    .put("name", window.toString())
                    .put("step", window.step().toMillis())
                    .put("points", window.points()))
            .toList();

    /** Bounds the calls in flight, so that they do not delay claims on the same connection. */
    private static final int MAX_CONCURRENT_CALLS = 64;

    private final ScriptExecutor redis;

    public SeriesStore(ScriptExecutor redis) {
        this.redis = redis;
    }

    /** Reads the chart of one queue, or with null, of the namespace. */
    public Chart readChart(@Nullable String queue, Window window) {
        LuaTable response = redis.run(
                READ, requireNonNullElse(queue, RedisKeys.SHARED), new LuaTable().put("window", window.toString()));
        Map<Long, LuaTable> stepsByNumber = new HashMap<>();
        for (Object packed : response.list("steps")) {
            LuaTable step = LuaTable.unpack((byte[]) packed);
            stepsByNumber.put(step.number("n"), step);
        }
        long now = response.number("micros") / 1000;
        long stepMillis = window.step().toMillis();
        List<Point> points = LongStream.rangeClosed(now / stepMillis - window.points() + 1, now / stepMillis)
                .mapToObj(number -> AttemptCounters.point(
                        Instant.ofEpochMilli(number * stepMillis), stepsByNumber.getOrDefault(number, new LuaTable())))
                .toList();
        return new Chart(window, Instant.ofEpochMilli(now), points);
    }

    /** Adds the jobs that died because their worker was lost, which no worker has counted. The future never fails. */
    public CompletableFuture<?> addWorkerLostDeaths(String queue, long deathCount) {
        return addUnreportedFailures(queue, 0, deathCount);
    }

    /** As {@link #addWorkerLostDeaths}, with the failed attempts of jobs that will be retried. */
    public CompletableFuture<?> addUnreportedFailures(String queue, long retryCount, long deathCount) {
        AttemptCounters counters = new AttemptCounters();
        counters.addFailures(retryCount, deathCount);
        return drainCounters(Map.of(queue, counters));
    }

    /**
     * Moves the counters' values to the series of their queues and of the namespace. After a failure the values are
     * dropped, because a gap in a chart does less harm than a double count. The future never fails.
     */
    CompletableFuture<?> drainCounters(Map<String, AttemptCounters> countersByQueue) {
        List<ScriptCall> calls = new ArrayList<>();
        AttemptCounters total = new AttemptCounters();
        countersByQueue.forEach((queue, counters) -> {
            List<Long> values = counters.take();
            if (!values.isEmpty()) {
                total.merge(values);
                calls.add(createAddCall(queue, values));
            }
        });
        if (!calls.isEmpty()) {
            calls.add(createAddCall(RedisKeys.SHARED, total.take()));
        }
        return sendCalls(calls).exceptionally(error -> {
            LOG.debug(
                    "Could not add to the time series: {}", Futures.cause(error).getMessage());
            return null;
        });
    }

    private static ScriptCall createAddCall(String scope, List<Long> values) {
        return ScriptCall.of(
                ADD,
                scope,
                new LuaTable()
                        .put("tally", values)
                        .put("sums", AttemptCounters.SUMS)
                        .put("windows", WINDOWS));
    }

    private CompletableFuture<Void> sendCalls(List<ScriptCall> calls) {
        if (calls.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        int callCount = Math.min(MAX_CONCURRENT_CALLS, calls.size());
        return Futures.all(calls.subList(0, callCount).stream().map(redis::send).toList())
                .thenCompose(_ -> sendCalls(calls.subList(callCount, calls.size())));
    }
}
