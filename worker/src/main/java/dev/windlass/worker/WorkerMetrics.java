package dev.windlass.worker;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.windlass.queue.WorkerInfo;
import dev.windlass.worker.handler.AttemptListener;
import dev.windlass.worker.internal.runtime.WorkerRuntime;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** One worker's attempts and load, from when this is bound. No other class of the worker needs Micrometer. */
public final class WorkerMetrics implements MeterBinder {
    private static final List<String> OUTCOMES =
            List.of("succeeded", "failed", "timed-out", "snoozed", "suspended", "interrupted", "cancelled");
    private static final Duration[] BUCKETS = {
        ofMillis(10), ofMillis(100), ofSeconds(1), ofSeconds(10), ofMinutes(1), ofMinutes(10), ofHours(1)
    };

    private record QueueMeters(Map<String, Counter> attempts, Timer waited, Timer ran) {
        void add(AttemptListener.Ended ended) {
            requireNonNull(attempts.get(ended.outcome().word())).increment();
            waited.record(ended.waitedMillis(), TimeUnit.MILLISECONDS);
            ran.record(ended.ranNanos(), TimeUnit.NANOSECONDS);
        }
    }

    private final WorkerRuntime runtime;

    public WorkerMetrics(Worker worker) {
        runtime = worker.runtime();
    }

    /** Starts a worker with its meters in place, so that they miss none of the jobs that are already waiting. */
    public static Worker start(WorkerBuilder builder, MeterRegistry registry) {
        Worker worker = builder.listen(counting(builder.queues(), registry)).start();
        new WorkerMetrics(worker).showLoad(registry);
        return worker;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        runtime.addListener(counting(queues(), registry));
        showLoad(registry);
    }

    private List<String> queues() {
        return runtime.getInfo().queues().stream().map(WorkerInfo.Load::name).toList();
    }

    private void showLoad(MeterRegistry registry) {
        TimeGauge.builder("windlass.worker.loop.lag", () -> runtime.getInfo().loopLagMs(), TimeUnit.MILLISECONDS)
                .description("How late the event loop is running")
                .register(registry);
        Gauge.builder("windlass.worker.stuck", () -> runtime.getInfo().stuck().size())
                .description("Handlers that have ignored a stop")
                .register(registry);
        for (String queue : queues()) {
            Gauge.builder(
                            "windlass.worker.running",
                            () -> runtime.getLoad(queue).running())
                    .description("Attempts that are running")
                    .tag("queue", queue)
                    .register(registry);
            Gauge.builder(
                            "windlass.worker.concurrency",
                            () -> runtime.getLoad(queue).concurrency())
                    .description("How many attempts may run at once")
                    .tag("queue", queue)
                    .register(registry);
        }
    }

    /** Every meter is made now, since Prometheus does not see the increase that a counter is born with. */
    private static AttemptListener counting(Collection<String> queues, MeterRegistry registry) {
        Map<String, QueueMeters> byQueue = new HashMap<>();
        queues.forEach(queue -> byQueue.put(queue, register(registry, queue)));
        return ended -> requireNonNull(byQueue.get(ended.attempt().queue())).add(ended);
    }

    private static QueueMeters register(MeterRegistry registry, String queue) {
        Map<String, Counter> attempts = new HashMap<>();
        for (String outcome : OUTCOMES) {
            attempts.put(
                    outcome,
                    Counter.builder("windlass.worker.attempts")
                            .description("Attempts that have ended")
                            .tags("queue", queue, "outcome", outcome)
                            .register(registry));
        }
        return new QueueMeters(
                attempts,
                timer(registry, queue, "windlass.worker.wait", "From when a job fell due until its attempt started"),
                timer(registry, queue, "windlass.worker.run", "How long attempts took"));
    }

    private static Timer timer(MeterRegistry registry, String queue, String name, String description) {
        return Timer.builder(name)
                .description(description)
                .tag("queue", queue)
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }
}
