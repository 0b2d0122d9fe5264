package dev.windlass.api;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.api.TestApi.Answer;
import dev.windlass.internal.json.Json;
import dev.windlass.job.JobState;
import dev.windlass.json.JsonText;
import dev.windlass.queue.QueueSettings;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class AdminTest {
    private final TestApi api = Servers.OPEN;
    private final String queue = TestApi.fresh("a.b");
    private final String path = "/v1/queues/" + queue;

    @Test
    void whatTheRouterRefusesIsAProblemToo() throws IOException {
        api.get("/v1/nothing").isProblem(404, "/openapi.yaml");
        assertThat(api.send("PUT", "/v1/queues", "").isProblem(405, "GET").header("allow"))
                .contains("GET");
        api.get(path + "/pause").isProblem(405, "POST");
        api.get("/v1/jobs/nothing").isProblem(404, "there is no job");
        api.get("/v1/queues?limt=1").isProblem(400, "limt", "did you mean \"limit\"?");
        api.get("/v1/queues?limit=0").isProblem(400, "limit", "1 to 1000");
        api.get("/v1/queues?limit=1&limit=2").isProblem(400, "limit", "twice");
        api.get("/v1/queues?cursor=x").isProblem(400, "cursor", "earlier page");
        api.get("/v1/jobs?state=wating").isProblem(400, "state", "did you mean \"waiting\"?");
        api.get("/v1/dlq?since=2030-01-01T00:00:00").isProblem(400, "since", "offset");
        api.get("/v1/dlq?since=2030-01-01T02:00:00+03:00&until=2029-12-31T23:00:00Z")
                .is(200);
        for (String target : List.of("/v1/%zz", "/v1/jobs?contains=%", "//x/v1/queues", "/a|b", "/ a b")) {
            assertThat(api.raw("GET " + target + " HTTP/1.1\r\nConnection: close\r\n\r\n"))
                    .startsWith("HTTP/1.1 400")
                    .contains("application/problem+json");
        }
    }

    @Test
    void aQueueIsChangedPausedAndDeleted() {
        assertThat(api.send("PATCH", path, "{\"maxAttempts\": 3}").is(200).at("/settings/maxAttempts"))
                .isEqualTo("3");
        api.send("PATCH", path, "{\"backoff\": {\"initial\": 10}}").isProblem(400, "backoff.initial", "duration");
        api.send("PATCH", path, "{\"maxAtempts\": 1}").isProblem(400, "maxAtempts", "did you mean \"maxAttempts\"?");
        assertThat(api.post(path + "/pause", "").at("/paused")).isEqualTo("true");
        api.post(path + "/resume", "{\"after\": \"1h\"}").isProblem(400, "after", "takes no body");
        assertThat(api.post(path + "/resume", "{}").at("/paused")).isEqualTo("false");
        api.enqueue(queue, "1");
        assertThat(api.get(path).at("/counts/waiting")).isEqualTo("1");
        assertThat(api.get("/v1/queues").each("name")).contains(queue);

        api.send("DELETE", path, "").isProblem(409, "force");
        api.send("DELETE", path + "?force=true", "").is(204);
        api.get(path).isProblem(404, "there is no queue");
    }

    @Test
    void aJobIsRunNowCancelledAndDeleted() {
        String job = api.post(path + "/jobs", "{\"delay\": \"1h\"}").header("location");

        assertThat(api.post(job + "/run-now", "").at("/state")).isEqualTo("waiting");
        api.post(job + "/replay", "").isProblem(409, "waiting");
        assertThat(api.post(job + "/cancel", "").at("/state")).isEqualTo("cancelled");
        api.send("DELETE", job, "").is(204);
        api.get(job).is(404);
    }

    @Test
    void listsAreReadPageByPage() {
        List<String> ids =
                IntStream.range(0, 3).mapToObj(i -> api.enqueue(queue, "" + i)).toList();
        api.windlass.queues().pause(queue);
        api.windlass.queues().resume(queue);

        Answer first = api.get("/v1/jobs?limit=2&queue=" + queue);
        Answer second = api.get("/v1/jobs?limit=2&queue=" + queue + "&cursor=" + first.at("/next"));
        assertThat(first.each("id")).isEqualTo(ids.subList(0, 2));
        assertThat(second.each("id")).isEqualTo(ids.subList(2, 3));
        assertThat(second.json().get("next").isNull()).isTrue();

        Answer newest = api.get("/v1/audit?limit=1");
        api.windlass.queues().update(queue, QueueSettings.NONE.maxAttempts(2));
        assertThat(newest.each("action")).containsExactly("queue.resume");
        assertThat(api.get("/v1/audit?limit=1&cursor=" + newest.at("/next")).each("action"))
                .containsExactly("queue.pause");
    }

    @Test
    void aSearchMayBeTypedWithoutEncoding() throws IOException {
        String id = api.dead(queue, "\"çay;|\"");
        api.dead(queue, "\"cay\"");

        assertThat(api.raw("GET /v1/dlq?queue=" + queue + "&error=\"çay;| HTTP/1.0\r\n\r\n"))
                .contains(id)
                .doesNotContain("cay");
    }

    @Test
    void manyJobsAreRunNowCancelledAndDeletedByFilter() {
        api.post(
                path + "/jobs/batch",
                "{\"payload\": \"keep\", \"delay\": \"1h\"} {\"payload\": \"soon\", \"delay\": \"1h\"}");

        api.post("/v1/jobs/cancel", "").isProblem(400, "needs a filter");
        assertThat(api.post("/v1/jobs/run-now?queue=" + queue, "{\"contains\": \"soon\"}")
                        .at("/changed"))
                .isEqualTo("1");
        assertThat(api.post("/v1/jobs/cancel?state=waiting&queue=" + queue, "").at("/changed"))
                .isEqualTo("1");
        assertThat(api.get(path + "/jobs?state=cancelled").each("payload")).containsExactly("soon");

        api.post("/v1/jobs/delete?contains=&queue=" + queue, "").isProblem(400, "contains", "is empty");
        assertThat(api.post("/v1/jobs/delete?state=cancelled&queue=" + queue, "")
                        .at("/changed"))
                .isEqualTo("1");
        assertThat(api.get(path + "/jobs").each("payload")).containsExactly("keep");
    }

    @Test
    void deadJobsAreListedSummarisedReplayedAndDeleted() {
        String timeout = api.dead(queue, "timed out");
        String first = api.dead(queue, "refused");
        String second = api.dead(queue, "refused");
        String filter = "{\"queue\": \"" + queue + "\", \"error\": \"refused\"";

        assertThat(api.get("/v1/dlq?error=timed+out&since=1h&queue=" + queue).each("id"))
                .containsExactly(timeout);
        assertThat(api.get("/v1/dlq/summary?queue=" + queue).each("count")).containsExactly("2", "1");
        api.post("/v1/dlq/delete", "{}").isProblem(400, "needs a filter");
        api.post("/v1/dlq/delete", "{\"state\": \"dead\"}").isProblem(400, "state", "only dead jobs");
        api.post("/v1/dlq/delete", "{\"all\": true, \"eror\": \"x\"}").isProblem(400, "eror", "did you mean");
        assertThat(api.post("/v1/dlq/delete", filter + ", \"dryRun\": true}").at("/matched"))
                .isEqualTo("2");
        assertThat(api.post("/v1/dlq/replay", filter + ", \"rate\": \"1000/1s\"}")
                        .at("/changed"))
                .isEqualTo("2");
        assertThat(List.of(api.state(first), api.state(second))).containsOnly(JobState.WAITING);

        Answer deleted = api.post("/v1/dlq/delete", Json.text(Map.of("ids", List.of(timeout, first))));
        assertThat(deleted.text()).isEqualTo("{\"matched\":2,\"changed\":1,\"skipped\":1,\"dryRun\":false}");
        assertThat(api.post("/v1/dlq/delete", "{\"ids\": []}").at("/matched")).isEqualTo("0");
        api.post("/v1/dlq/delete", "{\"ids\": [], \"all\": true}").isProblem(400, "ids", "not both");
    }

    @Test
    void oneDeadJobIsReplayedWithAnotherPayload() {
        String first = api.dead(queue, "bad");
        String second = api.dead(queue, "bad");

        api.post("/v1/dlq/replay", "{\"all\": true, \"payload\": 1}").isProblem(400, "payload", "one id");
        assertThat(api.post("/v1/jobs/" + first + "/replay", "{\"payload\": [1.0,  2]}")
                        .text())
                .contains("[1.0,  2]");
        api.post("/v1/dlq/replay", "{\"ids\": [\"" + second + "\"], \"payload\": null}")
                .is(200);
        assertThat(api.windlass.jobs().get(second).payload()).isEqualTo(JsonText.NULL);
    }

    @Test
    void aPacedChangeStopsWhenItsCallerHangsUp() throws IOException {
        api.post(path + "/jobs/batch", "{}".repeat(1000)).is(202);

        try (Socket unused = api.open("POST /v1/jobs/cancel?rate=20/1s&queue=" + queue + " HTTP/1.1\r\n\r\n")) {
            Awaitility.await()
                    .atMost(ofSeconds(30))
                    .until(() -> api.windlass.queues().get(queue).totals().cancelled() > 0);
        }

        Awaitility.await()
                .atMost(ofSeconds(30))
                .until(() -> api.windlass.audit().latest(1).get(0).target().equals("queue=" + queue));
        assertThat(api.windlass.queues().get(queue).counts().waiting()).isPositive();
    }
}
