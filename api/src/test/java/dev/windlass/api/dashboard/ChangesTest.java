package dev.windlass.api.dashboard;

import static dev.windlass.api.TestApi.fresh;
import static dev.windlass.api.dashboard.Visitor.SITE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.audit.Change;
import dev.windlass.internal.json.Json;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.Rate;
import dev.windlass.retry.Backoff;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChangesTest {
    private final Windlass windlass = SITE.windlass;
    private final Visitor admin = Visitor.with("all-admin");
    private final String queue = fresh("changes");

    private void postAndAssertAudited(String recorded, String path, String... form) {
        admin.post(path, form).is(303);
        assertAudited(recorded);
    }

    private void assertAudited(String action) {
        Change change = windlass.audit().latest(1).get(0);
        assertThat(change.action()).isEqualTo(action);
        assertThat(change.actor()).startsWith("dashboard admin ");
    }

    @Test
    void aQueueIsMadePausedAndDeleted() {
        String page = "/queues/" + queue;
        postAndAssertAudited("queue.set", "/new-queue", "queue", queue, "backoff", "1s, 1m", "maxAttempts", "3");
        assertThat(windlass.queues().get(queue).settings().backoff())
                .isEqualTo(Backoff.of(ofSeconds(1), ofSeconds(60)));
        admin.post("/new-queue", "queue", queue).is(400);
        postAndAssertAudited("queue.pause", page, "action", "pause");
        postAndAssertAudited("queue.resume", page, "action", "resume");
        SITE.enqueue(queue, "1");
        assertThat(admin.post(page, "action", "delete").is(409).text()).contains("unfinished or dead", "Settings");
        postAndAssertAudited(
                "queue.delete", page, "action", "delete", "confirmedJobCount", "1", "confirmedEnqueuedTotal", "1");
        admin.get(page).is(404);
    }

    @Test
    void onlyEditedSettingsAreSavedAndABlankOneGoesBackToItsDefault() {
        windlass.queues().update(queue, QueueSettings.NONE.maxAttempts(7).maxRunning(2));
        postAndAssertAudited(
                "queue.set",
                "/queues/" + queue,
                "action",
                "set",
                "maxAttempts",
                "3",
                "was.maxAttempts",
                "3",
                "maxRunning",
                "",
                "was.maxRunning",
                "2",
                "rateLimit",
                "5/1s");

        QueueSettings settings = windlass.queues().get(queue).settings();
        assertThat(settings.maxAttempts()).isEqualTo(7);
        assertThat(settings.maxRunning()).isEmpty();
        assertThat(settings.rateLimit()).contains(new Rate(5, ofSeconds(1)));
    }

    @Test
    void aJobIsEnqueuedHurriedCancelledAndDeleted() {
        String payload = "{\"n\": 1.50,\n \"big\": 12345678901234567890}";
        postAndAssertAudited(
                "job.enqueue",
                "/enqueue",
                "queue",
                queue,
                "payload",
                payload.replace("\n", "\r\n"),
                "delay",
                "1h",
                "group",
                "7",
                "priority",
                "-5");
        JobInfo job = windlass.jobs()
                .list(JobFilter.ANY.queue(queue), 1, null)
                .items()
                .get(0);
        assertThat(List.of(job.payload().text(), job.group(), job.priority(), job.state()))
                .containsExactly(payload, "7", -5, JobState.SCHEDULED);

        String page = "/jobs/" + job.id();
        assertThat(admin.get("/jobs?q=" + job.id()).is(303).header("location")).isEqualTo(page);
        postAndAssertAudited("job.run-now", page, "action", "run-now");
        postAndAssertAudited("job.cancel", page, "action", "cancel");
        assertThat(admin.post(page, "action", "replay").is(409).text()).contains("only a dead job");
        postAndAssertAudited("job.delete", page, "action", "delete");
    }

    @Test
    void anEventIsPublishedToItsSubscription() {
        String type = queue + "/created?";
        postAndAssertAudited(
                "subscription.set", "/subscriptions/edit", "type", type, "queues", queue + ", " + queue + "-2");
        admin.post("/subscriptions/edit", "type", type, "queues", queue).is(400);
        postAndAssertAudited("event.publish", "/publish", "type", type, "payload", "1");
        assertThat(Visitor.getCounts(queue + "-2").waiting()).isOne();
        postAndAssertAudited(
                "subscription.set",
                "/subscriptions/edit?type=" + PageUrl.encode(type),
                "queues",
                queue,
                "version",
                windlass.subscriptions().get(type).version());
        postAndAssertAudited(
                "subscription.delete",
                "/subscriptions",
                "type",
                type,
                "version",
                windlass.subscriptions().get(type).version());
    }

    @Test
    void aScheduleIsMadeEditedRunAndDeleted() {
        String page = "/schedules/" + queue;
        postAndAssertAudited(
                "schedule.set",
                "/new-schedule",
                "id",
                queue,
                "queue",
                queue,
                "every",
                "90m",
                "payload",
                "[1.0]",
                "overlap",
                "wait");
        admin.post("/new-schedule", "id", queue, "queue", queue, "every", "1s").is(400);
        assertThat(admin.get(page + "/edit").text()).contains("value=\"1h30m\"", "\n[1.0]<", "<option selected>wait");
        postAndAssertAudited(
                "schedule.set",
                page + "/edit",
                "queue",
                queue,
                "cron",
                "0 3,4 * * *",
                "version",
                windlass.schedules().get(queue).version());
        postAndAssertAudited("schedule.pause", page, "action", "pause");
        postAndAssertAudited("schedule.resume", page, "action", "resume");
        postAndAssertAudited("schedule.trigger", page, "action", "run-now");
        admin.submit(page + "/backfill?from=2020-01-01&to=2020-01-02").is(303);
        assertAudited("schedule.backfill");
        assertThat(admin.get(page).text()).contains("Wed 1 Jan 2020, 03:00:00 UTC", "backfill");
        postAndAssertAudited("schedule.delete", page, "action", "delete");
    }

    @Test
    void savingOnlyAHistoryAgeWarnsOfTheCountLimit() {
        SITE.enqueue(queue, "1");

        assertThat(admin.follow(admin.post("/queues/" + queue, "action", "set", "history", "90d")))
                .contains("banner warning", "maxJobs");
    }

    @Test
    void anEmptySelectionIsNotTheWholeFilter() {
        SITE.dead(queue, "timeout");
        assertThat(admin.post("/bulk?queue=" + queue, "action", "delete-dead")
                        .is(400)
                        .text())
                .contains("No job is selected");
        assertThat(Visitor.getCounts(queue).dead()).isOne();
    }

    @Test
    void aSearchComesAtOnceAndCanBeContinuedToItsEnd() {
        List<String> ids = windlass
                .enqueueAll(IntStream.range(0, 6000)
                        .mapToObj(n -> NewJob.of(queue, n % 50 == 0 ? "needle" : "hay"))
                        .toList())
                .stream()
                .map(Enqueued::id)
                .toList();
        List<String> found = new ArrayList<>();
        int pages = 0;
        for (String next = "/jobs?q=NEEDLE&queue=" + queue; next != null; pages++) {
            String page = admin.get(next).is(200).text();
            Pattern.compile("name=\"id\\.([^\"]+)").matcher(page).results().forEach(id -> found.add(id.group(1)));
            Matcher more = Pattern.compile("class=\"more\" href=\"([^\"]+)").matcher(page);
            next = more.find() ? more.group(1).replace("&amp;", "&") : null;
        }
        assertThat(pages).isGreaterThan(2);
        assertThat(found)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 120).mapToObj(n -> ids.get(50 * n)).toList());
    }

    @Test
    void anExportHasEveryJobThatMatches() {
        List<String> ids = Visitor.createDeadJobs(queue, 450, "timeout");
        SITE.dead(queue, "declined");
        assertThat(admin.get("/dlq/export?error=timeout&queue=" + queue)
                        .is(200)
                        .text()
                        .lines())
                .map(line -> Json.tree(line).get("id").asString())
                .containsExactlyInAnyOrderElementsOf(ids);
    }
}
