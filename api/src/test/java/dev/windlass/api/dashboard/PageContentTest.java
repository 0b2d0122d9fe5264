package dev.windlass.api.dashboard;

import static dev.windlass.api.dashboard.Visitor.SITE;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.api.ApiOptions;
import dev.windlass.api.ApiServer;
import dev.windlass.api.TestApi;
import dev.windlass.api.server.ServerLimits;
import dev.windlass.health.Health;
import dev.windlass.internal.json.Durations;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.retry.Outcome;
import dev.windlass.schedule.Schedule;
import dev.windlass.testing.HandWorker;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PageContentTest {
    private final Windlass windlass = SITE.windlass;
    private final Visitor admin = Visitor.with("all-admin");
    private final String queue = TestApi.fresh("content");

    @Test
    void listsAPullWorkerWithoutAProcess() {
        String pulledQueue = TestApi.fresh("resize");
        SITE.enqueue(pulledQueue, "1");
        SITE.post(
                        "/v1/queues/" + pulledQueue + "/claims",
                        "{\"worker\": \"images-1\"}",
                        "Authorization",
                        "Bearer all-admin")
                .is(200);

        Browser.waitUntil(() -> assertThat(Visitor.with("all-read")
                        .get("/workers?queue=" + pulledQueue)
                        .is(200)
                        .text())
                .contains("images-1@" + pulledQueue, "Pulls over HTTP")
                .doesNotContain("process 0"));
    }

    @Test
    void anUnknownPathGetsAPage() {
        TestApi.Answer page = admin.get("/queus").is(404);
        assertThat(page.text()).contains("<h2>Not found</h2>", "/queus");
    }

    @Test
    void everyUrlHasTheBasePath() {
        String id = SITE.dead(queue, "timeout");
        windlass.schedules().set(Schedule.every(queue, ofHours(1), NewJob.of(queue, 1)));
        windlass.subscriptions().set(queue, List.of(queue));
        Pattern urlAttribute = Pattern.compile(" (?:href|src|action|hx-get|hx-post)=\"([^\"#]+)");
        try (ApiServer server = ApiServer.start(
                windlass,
                new ApiOptions(
                        "127.0.0.1",
                        0,
                        "/base",
                        "",
                        List.of(),
                        () -> Health.GOOD,
                        new PrometheusMeterRegistry(PrometheusConfig.DEFAULT)))) {
            for (String path : List.of(
                    "/",
                    "/queues",
                    "/queues/" + queue,
                    "/jobs",
                    "/jobs/" + id,
                    "/dlq",
                    "/schedules",
                    "/schedules/" + queue,
                    "/schedules/" + queue + "/backfill?from=2020-01-01&to=2020-01-02",
                    "/new-schedule",
                    "/subscriptions",
                    "/bulk",
                    "/workers?q=x",
                    "/audit",
                    "/unknown")) {
                String html = TestApi.send(server.port(), "GET", "/base" + path, "", "Accept", "text/html")
                        .join()
                        .text();
                assertThat(urlAttribute.matcher(html).results().map(url -> url.group(1)))
                        .as(path)
                        .isNotEmpty()
                        .allMatch(url -> url.startsWith("/base/"));
            }
        }
    }

    @Test
    void aSelectionOfMoreThan1024JobsIsCountedWhole() {
        Stream<String> checkboxes =
                Visitor.createDeadJobs(queue, 1100, "timeout").stream().flatMap(id -> Stream.of("id." + id, "on"));
        String[] form = Stream.concat(checkboxes, Stream.of("action", "replay")).toArray(String[]::new);
        assertThat(admin.follow(admin.post("/bulk", form))).contains("Replay 1,100 jobs?");
    }

    @Test
    void pastedTextFindsAnEscapedPayload() {
        String id = SITE.enqueue(queue, "\"jos\\u00e9@correo.example\"");
        assertThat(admin.get("/jobs?queue=" + queue + "&q=" + PageUrl.encode(" josé@correo.example "))
                        .text())
                .contains(id);
    }

    @Test
    void aRestrictedTokenSeesThatRedisIsFull() {
        try (LocalRedis redis = LocalRedis.builder().start();
                TestApi api = new TestApi(
                        redis.url(), Duration.ofSeconds(30), ServerLimits.standard(), "read@mail-*:mail-read")) {
            assertThat(api.get("/", "Authorization", "Bearer mail-read").text()).contains("Nothing needs attention");
            redis.command("CONFIG", "SET", "maxmemory", "1");
            assertThat(api.get("/", "Authorization", "Bearer mail-read").is(200).text())
                    .contains("to act on", "maxmemory");
        }
    }

    @Test
    void schedulesAreFilteredByNameOrQueue() {
        windlass.schedules().set(Schedule.every(queue + "-a", ofHours(1), NewJob.of(queue + "-reports", 1)));
        windlass.schedules().set(Schedule.every(queue + "-b", ofHours(1), NewJob.of(queue, 1)));
        assertThat(admin.get("/schedules?q=" + queue + "-REPORTS").text())
                .contains(queue + "-a")
                .doesNotContain(queue + "-b");
    }

    @Test
    void theWorkersLinkMatchesTheQueueExactly() {
        SITE.enqueue(queue, "1");
        Visitor.registerWorker("exact-worker", 6, queue);
        Visitor.registerWorker("other-worker", 6, queue + "-eu");
        assertThat(admin.get("/queues/" + queue).text()).contains("href=\"/workers?queue=" + queue + "\"");
        assertThat(admin.get("/workers?queue=" + queue).text())
                .contains("exact-worker", ">of 6<")
                .doesNotContain("other-worker");
    }

    @Test
    void aSnoozeIsNotNumberedAsAnAttempt() {
        String id = SITE.enqueue(queue, "1");
        HandWorker worker = new HandWorker(windlass, queue);
        worker.finish(worker.claim(1), new Outcome.Snoozed(ofHours(1), false));
        windlass.jobs().runNow(id);
        worker.giveUp(worker.claim(1), "declined");
        assertThat(admin.get("/jobs/" + id).text())
                .contains("Snooze", "Attempt 1")
                .doesNotContain("Attempt 2");
    }

    @Test
    void everyDisplayedTimeCanBeTypedIntoAField() {
        OffsetDateTime time = OffsetDateTime.parse("2027-01-08T13:02:29+03:00");
        assertThat(List.of(
                        DisplayFormat.formatUtc(time.toInstant()),
                        DisplayFormat.formatTick(time),
                        DisplayFormat.formatTick(time.withOffsetSameInstant(ZoneOffset.UTC))))
                .allSatisfy(
                        text -> assertThat(Durations.parseTime("since", text)).isEqualTo(time.toInstant()));
    }
}
