package dev.windlass.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.api.TestApi.Answer;
import dev.windlass.flow.Flow;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The flow routes with no handler running. The test kit's FlowsTest runs flows to their end. */
class FlowApiTest {
    private final TestApi api = Servers.GUARDED;
    private final String ownQueue = TestApi.fresh("mail");
    private final String otherQueue = TestApi.fresh("billing");

    private Answer sendAs(String secret, String method, String path, String body, String... headers) {
        String[] allHeaders = Arrays.copyOf(headers, headers.length + 2);
        allHeaders[headers.length] = "Authorization";
        allHeaders[headers.length + 1] = "Bearer " + secret;
        return api.send(method, path, body, allHeaders);
    }

    private Answer post(String path, String body, String... headers) {
        return sendAs("all-admin", "POST", path, body, headers);
    }

    private Answer sendRestricted(String method, String path, String body) {
        return sendAs("mail-admin", method, path, body);
    }

    private static String createFlow(String queue, String flowFields) {
        return """
                {%s "nodes": {"one": {"queue": "%s"}, "go": {"signal": "go"}, "batch": {"queue": "%2$s", "open": true, "after": ["one"]}}}""".formatted(flowFields, queue);
    }

    @Test
    void returnsTheSameFlowForARepeatedIdempotencyKey() {
        String id = post("/v1/flows", createFlow(ownQueue, ""), "Idempotency-Key", ownQueue)
                .is(202)
                .at("/id");

        assertThat(post("/v1/flows", createFlow(ownQueue, ""), "Idempotency-Key", ownQueue)
                        .is(200)
                        .at("/id"))
                .isEqualTo(id);
        post("/v1/flows", createFlow(otherQueue, ""), "Idempotency-Key", ownQueue)
                .is(422);
    }

    @Test
    void rejectsAnInvalidFlowWithoutCreatingAQueue() {
        post("/v1/flows", "{\"nodes\": {\"a\": {\"queue\": \"%s\", \"after\": [\"a\"]}}}".formatted(ownQueue))
                .isProblem(400, "nodes.a.after", "cycle");

        assertThat(api.windlass.queues().names()).doesNotContain(ownQueue);
    }

    @Test
    void countsTheHeldJobsOfAnOpenBatch() {
        String flow = "/v1/flows/" + post("/v1/flows", createFlow(ownQueue, "")).at("/id");
        String jobs = "[{\"payload\": 1}, {\"payload\": 2}]";

        Answer added =
                post(flow + "/nodes/batch/jobs", jobs, "Idempotency-Key", "k").is(202);
        assertThat(post(flow + "/nodes/batch/jobs", jobs, "Idempotency-Key", "k")
                        .text())
                .isEqualTo(added.text());
        post(flow + "/nodes/batch/close", "").is(204);

        Answer status = sendAs("all-read", "GET", flow, "").is(200);
        assertThat(status.at("/nodes/batch/state")).isEqualTo("pending");
        assertThat(status.at("/nodes/batch/counts/total")).isEqualTo("2");
        post(flow + "/nodes/batch/jobs", jobs).is(409);
        post(flow + "/nodes/one/jobs", jobs).isProblem(409, "not an open batch");
        post(flow + "/nodes/bach/close", "").isProblem(404, "did you mean \"batch\"?");
    }

    @Test
    void storesASignalOncePerIdempotencyKey() {
        String job = "/v1/jobs/" + api.enqueue(ownQueue, "1");

        post(job + "/signals/approval", "{\"by\": \"ada\"}", "Idempotency-Key", "k")
                .is(202);
        post(job + "/signals/approval", "{\"by\": \"ada\"}", "Idempotency-Key", "k")
                .is(200);
        post(job + "/signals/approval", "{").isProblem(400, "not valid JSON");

        assertThat(sendAs("all-read", "GET", job + "/workflow", "")
                        .is(200)
                        .json()
                        .get("signals"))
                .singleElement()
                .satisfies(
                        signal -> assertThat(signal.at("/value/by").asString()).isEqualTo("ada"));
    }

    @Test
    void restartsADeadJob() {
        String id = api.dead(ownQueue, "failure");

        assertThat(post("/v1/jobs/" + id + "/restart", "").is(200).at("/state")).isEqualTo("waiting");
        post("/v1/jobs/" + id + "/restart", "").is(409);
    }

    @Test
    void letsARestrictedTokenUseAFlowOfItsOwnQueues() {
        String id = sendRestricted("POST", "/v1/flows?wait=1ms", createFlow(ownQueue, ""))
                .is(202)
                .at("/id");

        sendRestricted("POST", "/v1/jobs/" + id + "/signals/go", "").is(202);
        sendRestricted("POST", "/v1/flows/" + id + "/nodes/batch/jobs", "[{}]").is(202);
        List.of("/v1/flows/" + id, "/v1/jobs/" + id, "/v1/jobs/" + id + "/children")
                .forEach(path -> sendRestricted("GET", path, "").is(200));
        sendRestricted("POST", "/v1/jobs/" + id + "/replay", "{\"payload\": " + createFlow(otherQueue, "") + "}")
                .is(403);
        sendRestricted("POST", "/v1/jobs/" + id + "/cancel", "").is(200);
    }

    @Test
    void keepsARestrictedTokenFromStartingJobsInOtherQueues() {
        String compensated = """
                {"nodes": {"a": {"queue": "%s", "compensate": {"queue": "%s"}}}}""".formatted(ownQueue, otherQueue);
        String nested = """
                {"nodes": {"a": {"queue": "%s", "payload": %s}}}""".formatted(Flow.QUEUE, createFlow(otherQueue, ""));

        List.of(createFlow(otherQueue, ""), compensated, nested).forEach(flow -> {
            sendRestricted("POST", "/v1/flows", flow).is(403);
            sendRestricted("PUT", "/v1/schedules/" + ownQueue, "{\"every\": \"1h\", \"flow\": " + flow + "}")
                    .is(403);
        });
        sendAs("windlass-admin", "POST", "/v1/queues/" + Flow.QUEUE + "/jobs", "{\"payload\": " + nested + "}")
                .is(403);
    }

    @Test
    void keepsARestrictedTokenFromSendingDeathNoticesToOtherQueues() {
        sendRestricted("PATCH", "/v1/queues/" + ownQueue, "{\"onDead\": \"" + otherQueue + "\"}")
                .is(403);
        sendRestricted("PATCH", "/v1/queues/" + ownQueue, "{\"onDead\": \"" + ownQueue + "-dead\"}")
                .is(200);
    }

    @Test
    void keepsARestrictedTokenFromAFlowOfOtherQueues() {
        String uniqueKey = "\"uniqueKey\": \"" + otherQueue + "\",";
        String id = post("/v1/flows", createFlow(otherQueue, uniqueKey)).at("/id");
        String job = "/v1/jobs/" + id;

        List.of("/v1/flows/" + id, job, job + "/children", job + "/workflow")
                .forEach(path -> assertThat(
                                sendRestricted("GET", path, "").is(403).text())
                        .doesNotContain(otherQueue));
        List.of(job + "/signals/go", job + "/cancel", job + "/restart", "/v1/flows/" + id + "/nodes/batch/close")
                .forEach(path -> sendRestricted("POST", path, "").is(403));
        sendRestricted("POST", "/v1/flows/" + id + "/nodes/batch/jobs", "[{}]").is(403);
        sendRestricted("POST", "/v1/flows", createFlow(ownQueue, uniqueKey)).is(403);
        sendRestricted("POST", "/v1/flows", createFlow(ownQueue, uniqueKey + "\"onDuplicate\": \"replace\","))
                .is(403);

        assertThat(api.windlass.flows().getDefinition(id).queues()).containsExactly(otherQueue);
    }

    @Test
    void showsARestrictedTokenOnlyTheSchedulesOfItsOwnFlows() {
        String schedule = "{\"every\": \"1h\", \"flow\": %s}";
        sendRestricted("PUT", "/v1/schedules/" + ownQueue, schedule.formatted(createFlow(ownQueue, "")))
                .is(200);
        sendAs("all-admin", "PUT", "/v1/schedules/" + otherQueue, schedule.formatted(createFlow(otherQueue, "")))
                .is(200);

        assertThat(sendRestricted("GET", "/v1/schedules?limit=1000", "").each("id"))
                .contains(ownQueue)
                .doesNotContain(otherQueue);
        sendRestricted("POST", "/v1/schedules/" + otherQueue + "/trigger", "").is(403);
    }

    @Test
    void aSignalThatNoNodeAwaitsIsRejected() {
        String id = Servers.OPEN
                .post("/v1/flows", "{\"name\": \"typo\", \"nodes\": {\"wait\": {\"signal\": \"approval\"}}}")
                .is(202)
                .at("/id");

        Servers.OPEN.post("/v1/jobs/" + id + "/signals/aproval", "1").isProblem(404, "did you mean \"approval\"");
    }
}
