package dev.windlass.bench.soak;

import dev.windlass.internal.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A few hundred jobs a second that meet every ending, with an operator and a Prometheus looking on. */
final class MixedLoad implements AutoCloseable {
    private static final List<String> PAGES = List.of(
            "/",
            "/queues",
            "/queues/plain",
            "/jobs?queue=plain&contains=7",
            "/dlq",
            "/schedules",
            "/workers",
            "/v1/queues",
            "/v1/queues/plain",
            "/v1/jobs",
            "/v1/jobs?queue=plain&contains=7",
            "/v1/dlq",
            "/v1/schedules",
            "/v1/workers",
            "/v1/alerts",
            "/v1/dlq/summary",
            "/v1/schedules/cron/runs");

    @FunctionalInterface
    private interface Activity {
        void run(Client client, int turn) throws IOException;
    }

    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(16);
    private final LongAdder turns = new LongAdder();
    private final LongAdder failures = new LongAdder();
    private final int api;

    MixedLoad(int api, List<Role> scraped) {
        this.api = api;
        jobs(5, 20, "plain", n -> "{\"payload\": {\"n\": %d}}".formatted(n));
        jobs(20, 1, "plain", n -> "{\"payload\": %d, \"idempotencyKey\": \"k%<d\"}".formatted(n / 2));
        jobs(
                2,
                10,
                "plain",
                n -> "{\"delay\": \"2s\", \"uniqueKey\": \"u%d\", \"onDuplicate\": \"replace\"}".formatted(n / 2));
        jobs(4, 10, "posted", n -> "{\"group\": \"g%d\", \"priority\": %d}".formatted(n / 4, n % 3));
        jobs(1, 1, "program", n -> "{\"payload\": %d}".formatted(n));
        jobs(2, 5, "steps", n -> "{}");
        jobs(2, 5, "flaky", n -> "{}");
        jobs(1, 5, "doomed", n -> "{}");
        jobs(1, 5, "refused", n -> "{}");
        jobs(1, 1, "hangs", n -> "{}");
        jobs(1, 20, "narrow", n -> "{\"expiresIn\": \"1s\"}");
        repeat(5, (client, turn) -> call(client, "/v1/queues/plain/jobs?wait=5s", "{}"));
        repeat(2, (client, turn) -> call(client, "/v1/queues/plain/jobs?wait=50ms", "{\"delay\": \"1s\"}"));
        repeat(5, (client, turn) -> call(client, "/v1/events/soaked", "{}"));
        repeat(1, (client, turn) -> cancel(client, "hangs/jobs?wait=100ms", "{\"timeout\": \"50s\"}"));
        repeat(2, (client, turn) -> cancel(client, "plain/jobs", "{\"delay\": \"1h\"}"));
        repeat(0.1, (client, turn) -> call(client, "/v1/dlq/replay", "{\"queue\": \"refused\"}"));
        repeat(0.3, (client, turn) -> call(client, "/v1/dlq/delete", "{\"all\": true}"));
        repeat(2, (client, turn) -> call(client, PAGES.get(turn % PAGES.size()), ""));
        repeat(1, (client, turn) -> {
            try (Client scraper = new Client(scraped.get(turn % scraped.size()).port)) {
                call(scraper, "/prometheus", "");
                call(scraper, "/health/readiness", "");
            }
        });
    }

    long turns() {
        return turns.sum();
    }

    long failures() {
        return failures.sum();
    }

    private void jobs(double perSecond, int each, String queue, IntFunction<String> job) {
        String path = "/v1/queues/" + queue + (each == 1 ? "/jobs" : "/jobs/batch");
        repeat(
                perSecond,
                (client, turn) -> call(
                        client,
                        path,
                        IntStream.range(turn * each, (turn + 1) * each)
                                .mapToObj(job)
                                .collect(Collectors.joining("\n"))));
    }

    private static void cancel(Client client, String path, String job) throws IOException {
        String id = Json.mapper()
                .readTree(call(client, "/v1/queues/" + path, job))
                .path("id")
                .asString();
        call(client, "/v1/jobs/" + id + "/cancel", "{}");
        call(client, "/jobs/" + id, "");
    }

    private static String call(Client client, String path, String body) throws IOException {
        Client.Reply reply = client.call(path, body);
        if (reply.status() >= 300) {
            throw new IOException(path + " answered " + reply.status() + ": " + reply.body());
        }
        return reply.body();
    }

    /** Each turn has a new connection, so that one that leaves something behind shows. */
    private void repeat(double perSecond, Activity activity) {
        AtomicInteger turn = new AtomicInteger();
        Runnable once = () -> {
            turns.increment();
            try (Client client = new Client(api)) {
                activity.run(client, turn.getAndIncrement());
            } catch (IOException | RuntimeException e) {
                failures.increment();
                System.err.println(e);
            }
        };
        threads.scheduleAtFixedRate(once, 0, (long) (1000 / perSecond), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
