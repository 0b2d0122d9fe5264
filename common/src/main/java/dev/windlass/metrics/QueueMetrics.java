package dev.windlass.metrics;

import static java.util.Objects.requireNonNull;

import dev.windlass.error.StorageException;
import dev.windlass.job.JobState;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.Queues;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * The depth, age and totals of every queue in the namespace. All the meters of one scrape share one reading. A queue that
 * is gone has no meters, and while Redis is away no queue has any, so that an autoscaler never acts on an old value.
 */
public final class QueueMetrics implements MeterBinder {
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final Map<JobState, ToLongFunction<QueueInfo.Counts>> STATES = Map.of(
            JobState.SCHEDULED, QueueInfo.Counts::scheduled,
            JobState.WAITING, QueueInfo.Counts::waiting,
            JobState.RUNNING, QueueInfo.Counts::running,
            JobState.RETRYING, QueueInfo.Counts::retrying,
            JobState.SUSPENDED, QueueInfo.Counts::suspended,
            JobState.DEAD, QueueInfo.Counts::dead);

    private record Reading(long atNanos, boolean answered, Map<String, QueueInfo> queues) {
        boolean fresh() {
            return System.nanoTime() - atNanos < FRESH_NANOS;
        }
    }

    private final Queues queues;
    private final Map<MeterRegistry, Map<String, List<Meter>>> meters = new HashMap<>();
    private volatile Reading reading = new Reading(System.nanoTime() - FRESH_NANOS, false, Map.of());

    /** Give it {@code windlass.queues()}. */
    public QueueMetrics(Queues queues) {
        this.queues = queues;
    }

    /** Does not call Redis. The first scrape finds the queues. */
    @Override
    public synchronized void bindTo(MeterRegistry registry) {
        meters.putIfAbsent(registry, new HashMap<>());
        Gauge.builder("windlass.redis.up", () -> current().answered() ? 1 : 0)
                .description("Whether Redis answered this scrape")
                .register(registry);
    }

    /**
     * Reads the queues now. A scrape does that by itself once the last reading is a second old, but Micrometer may then
     * show a new queue one scrape late. Call this before a scrape to rule that out.
     */
    public synchronized void refresh() {
        Map<String, QueueInfo> found = new HashMap<>();
        boolean answered = true;
        try {
            queues.list().forEach(queue -> found.put(queue.name(), queue));
        } catch (StorageException e) {
            answered = false;
        }
        meters.forEach((registry, byQueue) -> {
            for (String queue : List.copyOf(byQueue.keySet())) {
                if (!found.containsKey(queue)) {
                    requireNonNull(byQueue.remove(queue)).forEach(registry::remove);
                }
            }
            found.keySet().forEach(queue -> byQueue.computeIfAbsent(queue, name -> register(registry, name)));
        });
        reading = new Reading(System.nanoTime(), answered, found);
    }

    private Reading current() {
        if (!reading.fresh()) {
            synchronized (this) {
                if (!reading.fresh()) {
                    refresh();
                }
            }
        }
        return reading;
    }

    private List<Meter> register(MeterRegistry registry, String queue) {
        var made = new QueueMeters(registry, queue);
        STATES.forEach((state, count) -> made.gauge(
                "jobs", "Jobs in each state", info -> count.applyAsLong(info.counts()), "state", state.toString()));
        made.gauge("workers", "Living workers that serve the queue", QueueInfo::workers);
        made.gauge("paused", "Whether the queue is paused", info -> info.paused() ? 1 : 0);
        made.gauge(
                "open.circuits",
                "Open circuits of the queue and its groups",
                info -> info.openGroupCircuits() + (info.circuit() == null ? 0 : 1));
        made.millis("oldest.waiting", "How long the oldest waiting job has been due", QueueInfo::oldestWaitingMs);
        made.total("enqueued", "Jobs accepted", QueueInfo.Totals::enqueued);
        made.total("succeeded", "Jobs that succeeded", QueueInfo.Totals::succeeded);
        made.total("failed.attempts", "Attempts that failed", QueueInfo.Totals::failedAttempts);
        made.total("cancelled", "Jobs that were cancelled or expired", QueueInfo.Totals::cancelled);
        made.total("died", "Jobs sent to the dead-letter queue", QueueInfo.Totals::died);
        return made.all;
    }

    private final class QueueMeters {
        private static final String PREFIX = "windlass.queue.";

        final List<Meter> all = new ArrayList<>();
        private final MeterRegistry registry;
        private final String queue;

        QueueMeters(MeterRegistry registry, String queue) {
            this.registry = registry;
            this.queue = queue;
        }

        void gauge(String name, String description, ToLongFunction<QueueInfo> value, String... tags) {
            all.add(Gauge.builder(PREFIX + name, QueueMetrics.this, read(value))
                    .description(description)
                    .tag("queue", queue)
                    .tags(tags)
                    .register(registry));
        }

        void millis(String name, String description, ToLongFunction<QueueInfo> value) {
            all.add(TimeGauge.builder(PREFIX + name, QueueMetrics.this, TimeUnit.MILLISECONDS, read(value))
                    .description(description)
                    .tag("queue", queue)
                    .register(registry));
        }

        void total(String name, String description, ToLongFunction<QueueInfo.Totals> value) {
            all.add(FunctionCounter.builder(
                            PREFIX + name, QueueMetrics.this, read(info -> value.applyAsLong(info.totals())))
                    .description(description)
                    .tag("queue", queue)
                    .register(registry));
        }

        /** A scrape that is under way may still read a meter that has just been removed. */
        private ToDoubleFunction<QueueMetrics> read(ToLongFunction<QueueInfo> value) {
            return metrics -> {
                QueueInfo info = metrics.current().queues().get(queue);
                return info == null ? Double.NaN : (double) value.applyAsLong(info);
            };
        }
    }
}
