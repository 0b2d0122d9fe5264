package dev.windlass.api.pull;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.api.Servers;
import dev.windlass.api.TestApi;
import dev.windlass.api.TestApi.Answer;
import dev.windlass.api.server.ServerLimits;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.localredis.TestRedis;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PullApiTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final TestApi api = Servers.OPEN;
    private final String queue = TestApi.fresh("mail");
    private final String claimsPath = "/v1/queues/" + queue + "/claims";

    private String claimToken() {
        return api.post(claimsPath, "").is(200).at("/items/0/token");
    }

    private static String formatReport(String token, String fields) {
        return "{\"token\": \"" + token + "\", " + fields + "}";
    }

    private Answer report(String token, String fields) {
        return api.post("/v1/reports", "[" + formatReport(token, fields) + "]");
    }

    @Test
    void theQueueOfFlowsCannotBeClaimed() {
        api.post("/v1/queues/windlass.flows/claims", "").isProblem(400, "is served by Windlass itself");
    }

    @Test
    void jobsUnderARateLimitAreNotPrefetchable() {
        api.enqueue(queue, "1");
        api.enqueue(queue, "2");
        assertThat(api.post(claimsPath, "").at("/items/0/prefetchable")).isEqualTo("true");

        api.send("PATCH", "/v1/queues/" + queue, "{\"rateLimit\": \"30/1m\"}").is(200);

        assertThat(api.post(claimsPath, "").at("/items/0/prefetchable")).isEqualTo("false");
    }

    @Test
    void aPayloadAndAResultAreKeptByteForByte() {
        String json = "{ \"b\": 1.10, \"a\": [\"\\u00e9 é\", 1e400] }";
        String id = api.enqueue(queue, json);

        Answer claim = api.post(claimsPath, "").is(200);
        report(claim.at("/items/0/token"), "\"action\": \"succeed\", \"result\": " + json)
                .is(200);

        assertThat(claim.text()).contains("\"payload\":" + json);
        assertThat(claim.at("/items/0/idempotencyKey")).isEqualTo(id);
        assertThat(api.windlass.jobs().get(id).result().text()).isEqualTo(json);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "action": "succeed"                                   | SUCCEEDED
            "action": "fail", "error": "e"                        | RETRYING
            "action": "fail", "retryAfter": "0s"                  | WAITING
            "action": " GIVEUP", "error": "e", "stackTrace": "s"  | DEAD
            "action": "snooze", "delay": "1h"                     | SCHEDULED
            "action": "throttle", "delay": "1h"                   | SCHEDULED
            "action": "release"                                   | WAITING
            "action": "release", "delay": "1h"                    | SCHEDULED
            "action": "extend", "lease": "1m"                     | RUNNING
            """)
    void eachActionLeadsToItsState(String fields, JobState expectedState) {
        String id = api.enqueue(queue, "1");

        assertThat(report(claimToken(), fields).is(200).each("status")).containsExactly("applied");
        assertThat(api.state(id)).isEqualTo(expectedState);
    }

    @Test
    void aClaimAppliesItsReportsFirst() {
        String id = api.enqueue(queue, "1");
        String token = claimToken();
        List<String> reports = Stream.of(
                        "\"action\": \"step\", \"name\": \"a\", \"value\": [1]",
                        "\"action\": \"checkpoint\", \"value\": 7",
                        "\"action\": \"log\", \"value\": \"first\\nline\"",
                        "\"action\": \"release\"")
                .map(fields -> formatReport(token, fields))
                .toList();

        Answer claim = api.post(claimsPath, "\uFEFF{\r\n\"reports\": " + reports + "}\r\n")
                .is(200);

        assertThat(claim.json().get("reports").findValuesAsString("status"))
                .hasSize(4)
                .containsOnly("applied");
        assertThat(claim.text()).contains("\"steps\":{\"a\":[1]},\"checkpoint\":7");
        assertThat(api.windlass.jobs().get(id).log())
                .extracting(JobInfo.LogLine::message)
                .containsExactly("first\nline");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"maxJobs": 501}                                                   | maxJobs           | 1 to 500
            {"maxJobs": [1]}                                                   | maxJobs           | got a list
            {"maxjobs": 1}                                                     | maxjobs           | maxJobs
            {"wait": 20}                                                       | wait              | duration
            {"wait": "6m"}                                                     | wait              | at most 5m
            {"wait": "1s", "wait": "2s"}                                       | wait              | twice
            {"lease": "0s"}                                                    | lease             | expected
            {"lease": "13h"}                                                   | lease             | at most 12h
            {"worker": "a/b"}                                                  | worker            | letters
            {"reports": {}}                                                    | reports           | array
            {"reports": [1]}                                                   | reports[0]        | object
            {"reports": [{"action": "succeed"}]}                               | reports[0].token  | required
            {"reports": [{"token": "t", "action": "succed"}]}                  | reports[0].action | succeed
            {"reports": [{"token": "t", "action": "succeed", "value": 1}]}     | reports[0].value  | result
            {"reports": [{"token": "t", "action": "step", "name": ""}]}        | reports[0].name   | empty
            {"reports": [{"token": "t", "action": "checkpoint"}]}              | reports[0].value  | required
            {"reports": [{"token": "t", "action": "snooze"}]}                  | reports[0].delay  | required
            """)
    void anInvalidClaimNamesItsField(String body, String field, String detail) {
        api.post(claimsPath, body).isProblem(400, field, detail);
    }

    @Test
    void anOversizedRequestAppliesNothing() {
        String id = api.enqueue(queue, "1");
        String token = claimToken();
        String success = formatReport(token, "\"action\": \"succeed\"");
        String oversized = formatReport(token, "\"action\": \"succeed\", \"result\": \"" + "x".repeat(1 << 20) + "\"");

        api.post("/v1/reports", List.of(success, oversized).toString()).isProblem(413, "[1].result", "1 MiB");
        api.post("/v1/reports", Collections.nCopies(1001, success).toString()).isProblem(413, "at most 1000 reports");

        assertThat(api.state(id)).isEqualTo(JobState.RUNNING);
    }

    @Test
    void anInvalidTokenDoesNotAffectTheOtherReports() {
        api.enqueue(queue, "1");
        List<String> reports = Stream.of("", "not a token", claimToken())
                .map(token -> formatReport(token, "\"action\": \"succeed\""))
                .toList();

        Answer answer = api.post("/v1/reports", reports.toString()).is(200);

        assertThat(answer.each("status")).containsExactly("rejected", "rejected", "applied");
        assertThat(answer.at("/items/1/error")).contains("no claim returned this token");
    }

    @Test
    void aWorkerIsListedForItsQueue() {
        api.enqueue(queue, "1");
        api.post(claimsPath, "{\"worker\": \"images-1\", \"maxJobs\": 5}").is(200);

        await().atMost(TIMEOUT)
                .pollInterval(Duration.ofMillis(10))
                .untilAsserted(() ->
                        assertThat(api.windlass.queues().get(queue).workers()).isEqualTo(1));

        assertThat(api.windlass.workers().list())
                .filteredOn(worker -> worker.id().equals("images-1@" + queue))
                .extracting(worker -> worker.running() + " of " + worker.capacity())
                .containsExactly("1 of 5");
    }

    @Test
    void closingTheSendingSideEndsALongPollWithoutLosingAJob() throws IOException {
        String body = "{\"wait\": \"5m\"}";
        try (Socket socket = api.open("POST " + claimsPath + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: "
                + body.length() + "\r\n\r\n" + body)) {
            socket.shutdownOutput();
            String id = api.enqueue(queue, "1");
            String response = new String(socket.getInputStream().readAllBytes(), UTF_8);

            // The enqueue may overtake the end of the input, and the client then gets the job after all.
            assertThat(response).startsWith("HTTP/1.1 200");
            assertThat(api.state(id)).isEqualTo(response.contains(id) ? JobState.RUNNING : JobState.WAITING);
        }
    }

    @Test
    void aWorkTokenReachesOnlyItsQueues() {
        TestApi guarded = Servers.GUARDED;
        String otherQueue = TestApi.fresh("billing");
        guarded.enqueue(otherQueue, "1");
        String token = guarded.post("/v1/queues/" + otherQueue + "/claims", "", "Authorization", "Bearer all-admin")
                .at("/items/0/token");
        String[] authorization = {"Authorization", "Bearer mail-work"};

        guarded.post(claimsPath, "", authorization).is(200);
        guarded.post("/v1/queues/" + otherQueue + "/claims", "", authorization)
                .isProblem(403, "only on the queues mail-*");
        guarded.post("/v1/reports", "[" + formatReport(token, "\"action\": \"succeed\"") + "]", authorization)
                .is(403);
        guarded.post("/v1/queues/" + queue + "/jobs", "{}", authorization).is(403);
        guarded.get("/v1/queues/" + queue, authorization).is(403);
    }

    @Test
    void aClaimBeyondTheServersLimitsIsRefusedWithoutLosingAJob() {
        var limits = new ServerLimits(8, 64 << 10, 1 << 20, 0, Duration.ofMinutes(1), Duration.ofMinutes(1));
        List<CompletableFuture<Answer>> longPolls = new ArrayList<>();
        try (TestApi small = new TestApi(TestRedis.url(), Duration.ofSeconds(30), limits, "")) {
            String largeQueue = TestApi.fresh("large");
            String id = small.enqueue(largeQueue, "\"" + "x".repeat(100_000) + "\"");
            small.post("/v1/queues/" + largeQueue + "/claims", "").isProblem(503, "memory limit");
            assertThat(small.state(id)).isEqualTo(JobState.WAITING);

            for (int i = 0; i < 7; i++) {
                longPolls.add(small.sendAsync("POST", claimsPath, "{\"wait\": \"5m\"}"));
            }
            ((Answer) CompletableFuture.anyOf(longPolls.toArray(CompletableFuture<?>[]::new))
                            .join())
                    .isProblem(503, "already has 6 claims");
        }

        assertThat(longPolls)
                .extracting(longPoll -> longPoll.join().status())
                .containsOnlyOnce(503)
                .contains(200);
    }
}
