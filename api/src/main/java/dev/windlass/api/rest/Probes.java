package dev.windlass.api.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.api.server.Reply;
import dev.windlass.health.Health;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A process's health and metrics, as responses. No method blocks. */
public final class Probes {
    private record Status(String status, List<String> problems) {}

    private final Supplier<Health> liveness;
    private final SingleFlight readiness;
    private final SingleFlight metrics;

    /** {@code liveness} must not block. {@code readiness} may wait for Redis. */
    public Probes(Supplier<Health> liveness, Supplier<Health> readiness, PrometheusMeterRegistry metrics) {
        this.liveness = liveness;
        this.readiness = new SingleFlight(() -> {
            Health health = readiness.get();
            return createReply(health.ready(), health);
        });
        this.metrics = new SingleFlight(() -> new Reply(
                200,
                "text/plain; version=0.0.4; charset=utf-8",
                metrics.scrape().getBytes(UTF_8),
                Map.of()));
    }

    public Reply checkLiveness() {
        Health health = liveness.get();
        return createReply(health.live(), health);
    }

    public CompletableFuture<Reply> checkReadiness() {
        return readiness.get();
    }

    public CompletableFuture<Reply> scrapeMetrics() {
        return metrics.get();
    }

    private static Reply createReply(boolean up, Health health) {
        return Reply.json(up ? 200 : 503, new Status(up ? "UP" : "DOWN", up ? List.of() : health.problems()));
    }

    /** Concurrent callers share one computation, so any number of probes costs one thread. */
    private static final class SingleFlight {
        private final Supplier<Reply> computation;
        private @Nullable CompletableFuture<Reply> latest;

        SingleFlight(Supplier<Reply> computation) {
            this.computation = computation;
        }

        synchronized CompletableFuture<Reply> get() {
            if (latest == null || latest.isDone()) {
                latest = CompletableFuture.supplyAsync(computation, Thread::startVirtualThread);
            }
            return latest;
        }
    }
}
