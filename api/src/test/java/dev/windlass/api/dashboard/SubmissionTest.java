package dev.windlass.api.dashboard;

import static dev.windlass.api.dashboard.Visitor.SITE;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.api.TestApi;
import dev.windlass.api.auth.ClientAuthorizer;
import dev.windlass.error.StorageException;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Backoff;
import dev.windlass.schedule.Schedule;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A form does what was confirmed, once. */
class SubmissionTest {
    private final Windlass windlass = SITE.windlass;
    private final Visitor admin = Visitor.with("all-admin");
    private final String queue = TestApi.fresh("submit");

    /** Posts the same form three times concurrently, and returns the page that all responses must lead to. */
    private String postConcurrently(String path, String... fields) {
        String body = Visitor.form(fields);
        List<TestApi.Answer> responses = IntStream.range(0, 3)
                .mapToObj(
                        _ -> SITE.sendAsync("POST", path, body, "Cookie", admin.cookie(), "Content-Type", Visitor.FORM))
                .toList()
                .stream()
                .map(response -> response.join().is(303))
                .toList();
        assertThat(responses.stream()
                        .map(response -> response.header("location"))
                        .distinct())
                .hasSize(1);
        return admin.follow(responses.getLast());
    }

    private void createSchedule() {
        windlass.schedules().set(Schedule.every(queue, ofHours(1), NewJob.of(queue, 1)));
    }

    @Test
    void aRepeatedEnqueueStoresOneJob() {
        String[] form = Visitor.getHiddenFields(admin.get("/enqueue"), "queue", queue, "payload", "1");
        assertThat(postConcurrently("/enqueue", form)).contains("Enqueued " + queue);
        assertThat(Visitor.getCounts(queue).waiting()).isOne();

        admin.submit("/enqueue", "queue", queue, "payload", "1").is(303);
        assertThat(Visitor.getCounts(queue).waiting()).isEqualTo(2);
    }

    @Test
    void aRepeatedReplayReportsSuccess() {
        String id = SITE.dead(queue, "timeout");
        assertThat(postConcurrently("/jobs/" + id, "submission", queue, "action", "replay"))
                .contains("Replayed.");
    }

    @Test
    void aRejectedSubmissionCanBeRepeated() {
        String[] form = {"submission", queue, "action", "run-now"};
        admin.post("/schedules/" + queue, form).is(404);
        createSchedule();
        admin.post("/schedules/" + queue, form).is(303);
        assertThat(Visitor.getCounts(queue).waiting()).isOne();
    }

    @Test
    void aSubmissionWithAnUnknownOutcomeIsNotAppliedAgain() {
        Submissions submissions = new Submissions(new ClientAuthorizer(windlass).markers(), Duration.ZERO);
        assertThatThrownBy(() -> submissions.applyOnce(queue, () -> {
                    throw new StorageException("Redis is unavailable", null).withOutcomeUnknown(true);
                }))
                .isInstanceOf(StorageException.class);
        assertThatThrownBy(() -> submissions.applyOnce(queue, () -> FormResult.of("/", "Applied.")))
                .hasMessageContaining("the outcome is unknown");
    }

    @Test
    void aBulkChangeAppliesOnlyToTheCountedJobs() {
        String delayed = windlass.enqueue(NewJob.of(queue, 1), options -> options.delay(ofHours(1)))
                .id();
        SITE.enqueue(queue, "2");
        TestApi.Answer selected = admin.post("/bulk?state=waiting&queue=" + queue, "action", "delete", "all", "true");
        assertThat(admin.follow(selected)).contains("Delete 1 job?");

        windlass.jobs().runNow(delayed);
        String path = selected.header("location");
        postConcurrently(path, Visitor.getHiddenFields(admin.get(path), "action", "start"));
        Browser.waitUntil(() -> assertThat(admin.get(path).text()).contains("Deleted 1 job"));
        assertThat(SITE.state(delayed)).isEqualTo(JobState.WAITING);
    }

    @Test
    void aBackfillEnqueuesThePreviewedRunsInTheSchedulesZone() {
        admin.submit(
                        "/new-schedule",
                        "id",
                        queue,
                        "queue",
                        queue,
                        "cron",
                        "0 0 * * *",
                        "zone",
                        "Asia/Tokyo",
                        "startWithin",
                        "none")
                .is(303);
        String path = "/schedules/" + queue + "/backfill?from=2020-01-01&to=2020-01-03";
        TestApi.Answer preview = admin.get(path);
        assertThat(preview.text()).contains("Enqueue 3 runs?", "Asia/Tokyo", "Wed 1 Jan 2020, 00:00:00 +09:00");
        assertThat(postConcurrently(path, Visitor.getHiddenFields(preview))).contains("Enqueued 3 runs.");
        assertThat(windlass.queues().get(queue).totals().enqueued()).isEqualTo(3);
    }

    @Test
    void aBackfillIsRejectedIfTheScheduleChangedAfterItsPreview() {
        createSchedule();
        String path = "/schedules/" + queue + "/backfill?from=2020-01-01&to=2020-01-02";
        String[] form = Visitor.getHiddenFields(admin.get(path));
        windlass.schedules().set(Schedule.every(queue, ofSeconds(60), NewJob.of(queue, 1)));
        assertThat(admin.post(path, form).is(409).text()).contains("preview the runs again");
    }

    @Test
    void savingDoesNotRestoreADeletedSchedule() {
        createSchedule();
        String path = "/schedules/" + queue + "/edit";
        String[] form = Visitor.getHiddenFields(admin.get(path), "queue", queue, "every", "7h");
        windlass.schedules().delete(queue);
        assertThat(admin.post(path, form).is(409).text()).contains("value=\"7h\"", "Create it again");
        admin.get("/schedules/" + queue).is(404);
    }

    @Test
    void aValidationErrorDoesNotHideAConflict() {
        createSchedule();
        String path = "/schedules/" + queue + "/edit";
        String[] form = Visitor.getHiddenFields(admin.get(path), "queue", queue, "every", "often");
        windlass.schedules().set(Schedule.every(queue, ofHours(2), NewJob.of(queue, 1)));
        TestApi.Answer invalid = admin.post(path, form).is(400);

        admin.post(path, Visitor.getHiddenFields(invalid, "queue", queue, "every", "3h"))
                .is(409);
        assertThat(windlass.schedules().get(queue).every()).isEqualTo(ofHours(2));
    }

    @Test
    void aConflictingSubscriptionEditShowsBothValues() {
        windlass.subscriptions().set(queue, List.of("first"));
        String path = "/subscriptions/edit?type=" + queue;
        String[] form = Visitor.getHiddenFields(admin.get(path), "queues", "third");
        windlass.subscriptions().set(queue, List.of("second"));

        assertThat(admin.post(path, form).is(409).text()).contains("<code>second</code>", "value=\"third\"");
        assertThat(windlass.subscriptions().get(queue).queues()).containsExactly("second");
    }

    @Test
    void resubmittingAPartlyPublishedEventEnqueuesOnlyTheMissingJobs() {
        String full = queue + "-full";
        windlass.subscriptions().set(queue, List.of(queue, full));
        windlass.queues().update(full, QueueSettings.NONE.maxWaiting(1));
        String blocker = SITE.enqueue(full, "0");
        TestApi.Answer rejected =
                admin.submit("/publish", "type", queue, "payload", "1").is(429);

        windlass.jobs().delete(blocker);
        admin.post("/publish", Visitor.getHiddenFields(rejected, "type", queue, "payload", "1"))
                .is(303);
        assertThat(Visitor.getCounts(queue).waiting()).isOne();
        assertThat(Visitor.getCounts(full).waiting()).isOne();
    }

    @Test
    void deletingAQueueRequiresConfirmingItsSources() {
        SITE.enqueue(queue, "1");
        createSchedule();
        windlass.subscriptions().set(queue, List.of(queue));
        String path = "/queues/" + queue;
        String sources = windlass.queues().listSources(queue).describe();
        assertThat(admin.post(path, "action", "delete", "confirmedJobCount", "1", "confirmedEnqueuedTotal", "1")
                        .is(409)
                        .text())
                .contains("Fed by", "href=\"/schedules/" + queue, "href=\"/subscriptions?q=" + queue);
        admin.post(
                        path,
                        "action",
                        "delete",
                        "confirmedJobCount",
                        "1",
                        "confirmedEnqueuedTotal",
                        "1",
                        "confirmedSources",
                        sources)
                .is(303);
    }

    @Test
    void aMistypedQueueGetsAWarning() {
        SITE.enqueue(queue, "1");
        for (TestApi.Answer saved : List.of(
                admin.submit("/new-schedule", "id", queue, "queue", queue + "x", "every", "1h"),
                admin.submit("/subscriptions/edit", "type", queue, "queues", queue + "x"))) {
            assertThat(admin.follow(saved))
                    .containsPattern("banner warning.*No worker serves the queue .*did you mean");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            maxWaiting | 10,000  | 10000
            maxRunning | None    | ''
            rateLimit  | 100/min | 100/1m
            history    | 500     | 500
            """)
    void aSettingIsAcceptedAsTyped(String setting, String typed, String expected) {
        admin.submit("/new-queue", "queue", queue, setting, typed).is(303);
        String stored = FormField.formatValue(
                windlass.queues().get(queue).settings().all().get(setting));
        assertThat(stored).matches(setting.equals("history") ? ".*\"maxJobs\":" + expected + ",.*" : expected);
    }

    @Test
    void spacesSeparateTheWaitsOfABackoff() {
        admin.submit("/new-queue", "queue", queue, "backoff", "1s 30s").is(303);
        assertThat(windlass.queues().get(queue).settings().backoff())
                .isEqualTo(Backoff.of(ofSeconds(1), ofSeconds(30)));
    }

    @Test
    void anAmbiguousBackoffIsRejectedAtItsField() {
        assertThat(admin.submit("/new-queue", "queue", queue, "backoff", "1m 30s")
                        .is(400)
                        .text())
                .containsPattern("field-error.*>Backoff");
    }
}
