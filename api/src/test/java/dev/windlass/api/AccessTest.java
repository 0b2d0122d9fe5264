package dev.windlass.api;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.api.TestApi.Answer;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.store.namespace.WorkerRegistry;
import dev.windlass.job.JobState;
import dev.windlass.queue.WorkerInfo;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessTest {
    private final TestApi api = Servers.GUARDED;
    private final String own = TestApi.fresh("mail");
    private final String other = TestApi.fresh("billing");

    private Answer as(String secret, String method, String path, String body) {
        return api.send(method, path, body, "Authorization", "bearer " + secret);
    }

    private Answer limited(String method, String path, String body) {
        return as("mail-admin", method, path, body);
    }

    @Test
    void onlyHealthAndTheDescriptionNeedNoToken() {
        assertThat(api.get("/v1/queues").isProblem(401, "Bearer").header("www-authenticate"))
                .startsWith("Bearer");
        assertThat(as("all-admi", "GET", "/v1/queues", "").is(401).text()).doesNotContain("all-admi");
        api.post("/v1/queues/" + own + "/jobs", "{}").is(401);
        api.get("/v1/queues", "Authorization", "Basic all-admin").is(401);
        api.get("/prometheus").is(401);

        List.of("/health/liveness", "/health/readiness", "/openapi.yaml")
                .forEach(path -> api.get(path).is(200));
        assertThat(as("all-read", "GET", "/prometheus", "").is(200).text()).contains("windlass_http_replies_total");
    }

    @Test
    void aSecretHasEveryRoleThatIsListedForIt() {
        as("all-read", "POST", "/v1/queues/" + own + "/jobs", "{}").isProblem(403, "needs the role enqueue");
        as("mixed", "POST", "/v1/queues/" + own + "/jobs", "{}").is(202);
        as("mixed", "GET", "/v1/queues/" + own, "").isProblem(403, "only on the queues report-*");
        as("mixed", "GET", "/v1/queues/report-none", "").is(404);
        as("mixed", "POST", "/v1/queues/report-none/jobs", "{}").is(403);
    }

    @Test
    void aLimitedTokenCannotNameAnotherQueueOrItsJobs() {
        String id = api.dead(other, "secret failure");
        String queue = "/v1/queues/" + other;
        String job = "/v1/jobs/" + id;

        Stream.of(
                        queue,
                        queue + "/jobs",
                        job,
                        "/v1/jobs?queue=" + other,
                        "/v1/dlq?queue=" + other,
                        "/v1/dlq/summary?queue=" + other,
                        "/v1/audit",
                        "/prometheus")
                .forEach(path -> limited("GET", path, "").is(403));
        Stream.of("/jobs", "/jobs?wait=1s", "/jobs/batch", "/pause", "/resume")
                .forEach(path -> limited("POST", queue + path, "{}").is(403));
        Stream.of("/cancel", "/run-now", "/replay")
                .forEach(path -> limited("POST", job + path, "").is(403));
        Stream.of(queue + "?force", job)
                .forEach(path -> limited("DELETE", path, "").is(403));
        limited("PATCH", queue, "{}").is(403);
        for (String bulk :
                List.of("/v1/dlq/replay", "/v1/dlq/delete", "/v1/jobs/cancel", "/v1/jobs/run-now", "/v1/jobs/delete")) {
            limited("POST", bulk + "?queue=" + other, "").is(403);
            limited("POST", bulk, "{\"ids\": [\"" + id + "\"]}").is(403);
        }

        assertThat(api.state(id)).isEqualTo(JobState.DEAD);
    }

    @Test
    void aLimitedTokenListsAndChangesOnlyItsOwnQueues() {
        String error = TestApi.fresh("error");
        List<String> mine = List.of(api.dead(own, error), api.dead(own, error), api.dead(own + "-2", error));
        String theirs = api.dead(other, error);
        List<WorkerInfo.Load> loads = List.of(new WorkerInfo.Load(own, 1, 1), new WorkerInfo.Load(other, 1, 1));
        new WorkerRegistry(RedisClientRuntime.of(api.windlass.runtime()).redis())
                .recordHeartbeat(
                        new WorkerInfo(
                                "w", "host", 1, Instant.EPOCH, Instant.EPOCH, false, 2, 0, loads, List.of(theirs)),
                        ofMinutes(5));

        Stream.of("/v1/queues", "/v1/jobs", "/v1/dlq", "/v1/dlq/summary", "/v1/workers")
                .forEach(path -> assertThat(limited("GET", path, "").is(200).text())
                        .contains(own)
                        .doesNotContain(other));
        List<String> paged = new ArrayList<>();
        for (String cursor = ""; !cursor.equals("null"); ) {
            Answer page = limited("GET", "/v1/dlq?limit=1&error=" + error + "&cursor=" + cursor, "")
                    .is(200);
            paged.addAll(page.each("id"));
            cursor = page.at("/next");
        }
        assertThat(paged).containsExactlyInAnyOrderElementsOf(mine);

        limited("POST", "/v1/dlq/delete", "").isProblem(400, "needs a filter");
        assertThat(limited("POST", "/v1/dlq/delete?all", "").at("/changed")).isEqualTo("3");
        assertThat(api.state(theirs)).isEqualTo(JobState.DEAD);
    }

    @Test
    void aLimitedTokenCannotReachAnotherQueueThroughEvents() {
        api.windlass.subscriptions().set(own, List.of(own));
        api.windlass.subscriptions().set(other, List.of(own, other));
        String onlyOwn = "{\"queues\": [\"" + own + "\"]}";

        limited("POST", "/v1/events/" + other, "1").isProblem(403, "another queue");
        assertThat(api.windlass.queues().names()).doesNotContain(own, other);
        limited("POST", "/v1/events/" + own, "1").is(202);
        limited("GET", "/v1/subscriptions/" + other, "").is(403);
        limited("DELETE", "/v1/subscriptions/" + other, "").is(403);
        limited("PUT", "/v1/subscriptions/" + other, onlyOwn).is(403);
        limited("PUT", "/v1/subscriptions/unclaimed", onlyOwn).is(403);
        limited("PUT", "/v1/subscriptions/" + own, "{\"queues\": [\"" + other + "\"]}")
                .is(403);
        limited("PUT", "/v1/subscriptions/" + own, onlyOwn).is(200);
        assertThat(limited("GET", "/v1/subscriptions", "").each("type"))
                .contains(own)
                .doesNotContain(other);
    }

    @Test
    void aLimitedTokenCannotReachAnotherQueueThroughSchedules() {
        String theirs = "/v1/schedules/" + other;
        UnaryOperator<String> on = queue -> "{\"every\": \"1h\", \"queue\": \"" + queue + "\"}";
        as("all-admin", "PUT", theirs, on.apply(other)).is(200);

        limited("PUT", "/v1/schedules/" + own, on.apply(other)).is(403);
        limited("PUT", "/v1/schedules/" + own, on.apply(own)).is(200);
        limited("PUT", theirs, on.apply(own)).is(403);
        limited("DELETE", theirs, "").is(403);
        Stream.of("", "/runs").forEach(path -> limited("GET", theirs + path, "").is(403));
        Stream.of("/pause", "/resume", "/trigger")
                .forEach(path -> limited("POST", theirs + path, "").is(403));
        limited("POST", theirs + "/backfill", "{\"from\": \"2020-01-01T00:00:00Z\", \"to\": \"2020-01-02T00:00:00Z\"}")
                .is(403);
        assertThat(limited("GET", "/v1/schedules?limit=1", "").text())
                .contains(own)
                .doesNotContain(other);
    }

    @Test
    void aLimitedTokenDoesNotSeeTheRunsOfASchedulesPreviousQueue() {
        String path = "/v1/schedules/moved-" + own;
        as("all-admin", "PUT", path, "{\"every\": \"1h\", \"queue\": \"" + other + "\"}")
                .is(200);
        String previousRun =
                as("all-admin", "POST", path + "/trigger", "").is(202).at("/id");
        as("all-admin", "PUT", path, "{\"every\": \"1h\", \"queue\": \"" + own + "\"}")
                .is(200);
        String currentRun = limited("POST", path + "/trigger", "").is(202).at("/id");

        assertThat(as("all-admin", "GET", path + "/runs", "").each("jobId"))
                .containsExactlyInAnyOrder(previousRun, currentRun);
        assertThat(limited("GET", path + "/runs", "").each("jobId")).containsExactly(currentRun);
        assertThat(limited("GET", path, "").text()).doesNotContain(other);
        as("all-admin", "DELETE", path, "").is(204);
    }

    @Test
    void aChangeIsRecordedUnderItsRoleAndFingerprint() {
        limited("PATCH", "/v1/queues/" + own, "{\"maxAttempts\": 2}").is(200);

        assertThat(as("all-read", "GET", "/v1/audit?limit=1", "").at("/items/0/actor"))
                .matches("http admin [0-9a-f]{6}");
    }

    @Test
    void aBrowserCannotWriteFromAnotherSiteWithOrWithoutTokens() {
        for (TestApi server : List.of(Servers.OPEN, Servers.GUARDED)) {
            BiFunction<String, String, Answer> post = (header, value) -> server.post(
                    "/v1/queues/" + other + "/jobs",
                    "{}",
                    "Content-Type",
                    "text/plain",
                    "Authorization",
                    "Bearer all-admin",
                    header,
                    value);

            Stream.of("https://shop.example", "null", "http://127.0.0.1:1")
                    .forEach(origin -> post.apply("Origin", origin).isProblem(403, "another site"));
            Stream.of("cross-site", "same-site")
                    .forEach(site -> post.apply("Sec-Fetch-Site", site).is(403));
            assertThat(server.windlass.queues().names()).doesNotContain(other);

            post.apply("Origin", "http://127.0.0.1:" + server.server.port()).is(202);
            post.apply("Sec-Fetch-Site", "same-origin").is(202);
            assertThat(server.get("/health/liveness", "Origin", "https://shop.example")
                            .is(200)
                            .header("access-control-allow-origin"))
                    .isNull();
        }
    }

    @Test
    void aForeignHostIsRefusedOnlyWithoutTokens() throws IOException {
        String request = "GET /health/liveness HTTP/1.1\r\nConnection: close\r\nHost: %s\r\n\r\n";

        for (String host : List.of("shop.example", "127.0.0.1.shop.example:80", "localhost.shop.example")) {
            assertThat(Servers.OPEN.raw(request.formatted(host))).startsWith("HTTP/1.1 403");
            assertThat(api.raw(request.formatted(host))).startsWith("HTTP/1.1 200");
        }
        for (String host : List.of("LocalHost:1", "127.0.0.1", "[::1]:1", "[::1]")) {
            assertThat(Servers.OPEN.raw(request.formatted(host))).startsWith("HTTP/1.1 200");
        }
    }
}
