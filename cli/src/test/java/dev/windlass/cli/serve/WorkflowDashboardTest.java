package dev.windlass.cli.serve;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.api.ApiOptions;
import dev.windlass.api.ApiServer;
import dev.windlass.flow.Flow;
import dev.windlass.health.Health;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Attempt;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The dashboard's workflow pages. They need a worker, which the API module's own tests do not have. */
class WorkflowDashboardTest {
    private static final Namespace NAMESPACE = new Namespace();
    private static final Windlass WINDLASS = NAMESPACE.connect();
    private static final HttpClient HTTP = NAMESPACE.closeLater(HttpClient.newHttpClient());
    private static final Set<String> FAILED_PAYLOADS = ConcurrentHashMap.newKeySet();
    private static int port;

    @BeforeAll
    static void startServerAndWorker() {
        var metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        var options = new ApiOptions("127.0.0.1", 0, "", List.of(), () -> Health.GOOD, metrics);
        port = NAMESPACE.closeLater(ApiServer.start(WINDLASS, options)).port();
        NAMESPACE.closeLater(Worker.on(WINDLASS)
                .handle("order", String.class, WorkflowDashboardTest::fulfilOrder)
                .handle("task", String.class, WorkflowDashboardTest::runTask)
                .start());
    }

    @AfterAll
    static void stopServerAndWorker() throws Exception {
        NAMESPACE.afterEach(null);
    }

    private static void fulfilOrder(String order, Attempt attempt) throws Exception {
        attempt.compensate("refund", NewJob.of("task", "refund"));
        attempt.spawn("label", NewJob.of("unserved", order));
        if (!attempt.awaitSignal("approval", Boolean.class, ofDays(3)).orElseThrow()) {
            throw attempt.giveUp("not approved");
        }
    }

    private static void runTask(String payload, Attempt attempt) throws Exception {
        if (payload.startsWith("fails once") && FAILED_PAYLOADS.add(payload)) {
            throw attempt.giveUp("rejected");
        }
    }

    private static String getPage(String path) throws IOException, InterruptedException {
        return sendRequest(path, HttpRequest.newBuilder(), 200);
    }

    private static void postForm(String path, String form) throws IOException, InterruptedException {
        sendRequest(
                path,
                HttpRequest.newBuilder()
                        .header("content-type", "application/x-www-form-urlencoded")
                        .POST(HttpRequest.BodyPublishers.ofString(form)),
                303);
    }

    private static String sendRequest(String path, HttpRequest.Builder request, int expectedStatus)
            throws IOException, InterruptedException {
        URI url = URI.create("http://127.0.0.1:" + port + path);
        HttpResponse<String> response = HTTP.send(request.uri(url).build(), HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(expectedStatus);
        return response.body();
    }

    private static void waitForState(String id, JobState state) {
        await().pollInterval(ofMillis(20))
                .atMost(ofSeconds(20))
                .until(() -> WINDLASS.jobs().get(id).state() == state);
    }

    private static void waitForText(String path, String... texts) {
        await().pollInterval(ofMillis(20))
                .atMost(ofSeconds(20))
                .untilAsserted(() -> assertThat(getPage(path)).contains(texts));
    }

    private static String startSuspendedOrder() {
        String id = WINDLASS.enqueue(NewJob.of("order", "order")).id();
        waitForState(id, JobState.SUSPENDED);
        return id;
    }

    private static String getChildId(String id) {
        return WINDLASS.workflows().get(id).children().getFirst().childId();
    }

    @Test
    void showsWhatASuspendedJobWaitsFor() throws Exception {
        String id = startSuspendedOrder();

        assertThat(getPage("/jobs/" + id)).contains("/signal?name=approval", "1 unfinished", "refund", "registered");
        assertThat(getPage("/jobs?queue=order&state=suspended")).contains(id).containsPattern("suspended <span>[1-9]");
    }

    @Test
    void cancellingTheTreeReachesTheChildAndRunsTheCompensation() throws Exception {
        String id = startSuspendedOrder();
        assertThat(getPage("/jobs/" + id)).contains("Cancel the tree");

        postForm("/jobs/" + id, "action=cancel");

        waitForText("/jobs/" + id, "1 cancelled", "badge succeeded");
        assertThat(getPage("/jobs/" + getChildId(id))).contains("Parent", id);
    }

    @Test
    void aCompensatedJobOffersARestartInPlaceOfAReplay() throws Exception {
        String id = startSuspendedOrder();
        postForm("/jobs/" + id + "/signal", "signal=approval&payload=false");
        waitForText("/jobs/" + id, "Restart", "badge succeeded");
        assertThat(getPage("/jobs/" + id)).doesNotContain("Replay");

        postForm("/jobs/" + id + "/restart", "action=restart");

        waitForState(id, JobState.SUSPENDED);
    }

    @Test
    void drawsAFlowAndReplaysItsFailedParts() throws Exception {
        String id = WINDLASS.enqueue(Flow.of("month-end")
                        .addAll("invoices", List.of(NewJob.of("task", "ok"), NewJob.of("task", "fails once")))
                        .addSignal("approval", ofDays(1), Flow.after("invoices"))
                        .add("summary", NewJob.of("task", "summary"), Flow.after("approval")))
                .id();
        waitForState(id, JobState.DEAD);
        String deadChildId = WINDLASS.dlq().stream(JobFilter.ANY.queue("task"))
                .findFirst()
                .orElseThrow()
                .id();
        assertThat(getPage("/flows")).contains("month-end", id);
        assertThat(getPage("/jobs/" + id))
                .contains("node dead", "1 of 2, 1 dead", "node skipped", "Replay the failed parts");
        assertThat(getPage("/jobs/" + id + "/children?name=invoices&state=dead"))
                .contains("id." + deadChildId);

        postForm("/jobs/" + id, "action=replay");
        waitForText("/jobs/" + id, "node waiting", "2 of 2");
        postForm("/jobs/" + id + "/signal", "signal=approval&payload=1");

        waitForText("/jobs/" + id, "3 of 3 nodes succeeded");
    }
}
