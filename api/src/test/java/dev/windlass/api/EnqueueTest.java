package dev.windlass.api;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.api.TestApi.Answer;
import dev.windlass.job.Origin;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.testing.HandWorker;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class EnqueueTest {
    private final TestApi api = Servers.OPEN;
    private final String queue = TestApi.fresh("q");
    private final String jobs = "/v1/queues/" + queue + "/jobs";

    @Test
    void aJobIsAcceptedAndFoundAtItsLocation() {
        Answer accepted = api.post(jobs, "{\"payload\": {\"to\": \"ada\"}}").is(202);

        assertThat(accepted.at("/state")).isEqualTo("waiting");
        assertThat(accepted.at("/duplicate")).isEqualTo("false");
        assertThat(accepted.at("/warning")).contains("no worker has ever served");
        Answer job = api.get(accepted.header("location")).is(200);
        assertThat(job.header("content-type")).isEqualTo("application/json");
        assertThat(job.at("/id")).isEqualTo(accepted.at("/id"));
        assertThat(job.at("/payload/to")).isEqualTo("ada");
    }

    @Test
    void aPayloadIsKeptByteForByteWhateverTheContentTypeAndSize() {
        for (String type :
                List.of("application/x-www-form-urlencoded", "text/plain", "multipart/form-data", "nonsense")) {
            for (String padding : List.of("", "x".repeat(100_000))) {
                String payload =
                        "{\"z\": \"100% a+b&c=%zz 🎉" + padding + "\",  \"a\": [9223372036854775807, 1.10, {}]}";
                String location = api.post(
                                jobs, "{\"payload\":" + payload + "}", "Content-Type", type, "Accept", "text/html")
                        .is(202)
                        .header("location");

                assertThat(api.get(location).text()).contains("\"payload\":" + payload + ",");
            }
        }
    }

    @Test
    void badInputNamesItsFieldAndWritesNothing() {
        api.post(jobs, "{\"payload\": ").isProblem(400, "not valid JSON at line 1");
        api.post(jobs, "").isProblem(400, "expected JSON, got nothing");
        api.post(jobs, "{\"dealy\": \"5s\"}").isProblem(400, "dealy", "did you mean \"delay\"?");
        api.post(jobs, "{\"delay\": 5}").isProblem(400, "delay", "expected a duration");
        api.post(jobs, "{\"payload\": \"" + "x".repeat(1 << 20) + "\"}").isProblem(413, "payload", "limit");
        api.post(jobs, "{\"payload\": " + "[".repeat(201) + "]".repeat(201) + "}")
                .isProblem(400, "payload", "200 deep");
        api.post(jobs, "{\"backoff\": [" + "{},".repeat(100_000) + "{}]}").isProblem(413, "backoff", "16 KiB");
        api.post(jobs + "?wiat=1s", "{}").isProblem(400, "wiat", "did you mean \"wait\"?");
        api.post(jobs + "?wait=10", "{}").isProblem(400, "wait", "expected a duration");
        api.post(jobs + "?wait=1h", "{}").isProblem(400, "wait", "at most 5m");
        api.post(jobs, "{}", "Content-Encoding", "gzip").isProblem(415, "uncompressed");
        api.post("/v1/queues/a%20b/jobs", "{}").isProblem(400, "queue", "\"a b\"");
        api.post(jobs + "/batch", "[{}, {\"priority\": 101}]").isProblem(400, "[1].priority", "-100 to 100");
        api.post(jobs + "/batch", "{}\n".repeat(10_001)).isProblem(413, "at most 10000");

        assertThat(api.windlass.queues().names()).doesNotContain(queue);
    }

    @Test
    void aKeyIsTheSameQuotedBareOrInTheBody() {
        String id = api.post(jobs, "{\"payload\": 1}", "Idempotency-Key", "\"a\\\"b\"")
                .is(202)
                .at("/id");

        Answer again =
                api.post(jobs, "{\"payload\": 1}", "Idempotency-Key", "a\"b").is(200);
        assertThat(again.at("/id")).isEqualTo(id);
        assertThat(again.at("/duplicate")).isEqualTo("true");
        api.post(jobs, "{\"payload\": 1, \"idempotencyKey\": \"a\\\"b\"}").is(200);
        api.post(jobs, "{\"payload\": 2}", "Idempotency-Key", "a\"b").isProblem(422, "idempotencyKey", "other content");
        api.post(jobs, "{\"idempotencyKey\": \"x\"}", "Idempotency-Key", "y")
                .isProblem(400, "idempotencyKey", "differs");
        api.post(jobs, "{}", "Idempotency-Key", "\"\"").isProblem(400, "Idempotency-Key", "is empty");
    }

    @Test
    void theTraceContextReachesTheJobAndIsNoPartOfItsContent() {
        String trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b716920333";
        api.post(
                        jobs,
                        "{}",
                        "traceparent",
                        trace + "1-01",
                        "tracestate",
                        "a=1",
                        "tracestate",
                        "b=2",
                        "Idempotency-Key",
                        "k")
                .is(202);
        api.post(jobs, "{}", "traceparent", trace + "2-01", "Idempotency-Key", "k")
                .is(200);

        Origin origin =
                new HandWorker(api.windlass, queue).claim(1).get(0).options().origin();
        assertThat(origin).isEqualTo(Origin.NONE.trace(trace + "1-01", "a=1,b=2"));
    }

    @Test
    void aBatchIsAnArrayOrLinesAndCanBeResentUnderOneKey() {
        Answer first = api.post(jobs + "/batch", "[{\"payload\": 1}, {\"payload\": 2}]", "Idempotency-Key", "b")
                .is(202);
        Answer again =
                api.post(jobs + "/batch", "\uFEFF{\"payload\": 1}\r\n\r\n{\"payload\": 2}\r\n", "Idempotency-Key", "b");

        assertThat(again.is(202).each("id")).isEqualTo(first.each("id"));
        assertThat(again.each("duplicate")).containsExactly("true", "true");
        assertThat(api.get(jobs + "?state=waiting").each("payload")).containsExactly("1", "2");
        assertThat(api.post(jobs + "/batch", "[]").is(202).each("id")).isEmpty();
    }

    @Test
    void aFullQueueSaysWhenToComeBack() {
        api.send("PATCH", "/v1/queues/" + queue, "{\"maxWaiting\": 1}").is(200);
        api.post(jobs, "{}").is(202);

        assertThat(api.post(jobs, "{}").isProblem(429, "maxWaiting").header("retry-after"))
                .isEqualTo("1");
        api.post(jobs + "/batch", "[{}]").isProblem(429, "maxWaiting");
    }

    @Test
    void aBatchThatANewLimitHasNoRoomForIsRefusedWhole() {
        api.post(jobs, "{}").is(202);
        api.send("PATCH", "/v1/queues/" + queue, "{\"maxWaiting\": 2}").is(200);

        api.post(jobs + "/batch", "[{}, {}]").isProblem(429, "maxWaiting");
        assertThat(api.windlass.queues().get(queue).counts().waiting()).isEqualTo(1);
    }

    @Test
    void aWaitAnswersWithTheFinishedJobOrElseAccepts() {
        CompletableFuture<Answer> waiting = api.sendAsync("POST", jobs + "?wait=1m", "{}");
        HandWorker worker = new HandWorker(api.windlass, queue);
        List<ClaimedJob> claimed =
                Awaitility.await().atMost(ofSeconds(30)).until(() -> worker.claim(1), all -> !all.isEmpty());
        worker.finish(claimed, new Outcome.Succeeded(JsonText.parse("42")));

        assertThat(waiting.join().is(200).at("/result")).isEqualTo("42");
        assertThat(api.post(jobs + "?wait=20ms", "{}").is(202).at("/state")).isEqualTo("waiting");
    }

    @Test
    void pipelinedAndChunkedRequestsAreAnsweredInOrder() throws IOException {
        String replies = api.raw("POST " + jobs + " HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
                + "5\r\n{\"pay\r\n9\r\nload\": 7}\r\n0\r\n\r\n"
                + "GET /nothing HTTP/1.1\r\n\r\n"
                + "HEAD /health/liveness HTTP/1.1\r\n\r\n"
                + "POST " + jobs + " HTTP/1.1\r\nContent-Length: 1\r\nExpect: 100-continue\r\n\r\n{"
                + "GET " + jobs + " HTTP/1.1\r\nConnection: close\r\n\r\n");

        assertThat(Pattern.compile("HTTP/1.1 (\\d+)").matcher(replies).results().map(status -> status.group(1)))
                .containsExactly("202", "404", "200", "100", "400", "200");
        assertThat(replies).contains("\"payload\":7").doesNotContain("UP");
    }
}
