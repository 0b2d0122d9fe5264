package dev.windlass.api.dashboard;

import static dev.windlass.api.TestApi.fresh;
import static dev.windlass.api.dashboard.Visitor.SITE;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.api.Servers;
import dev.windlass.api.TestApi;
import dev.windlass.job.NewJob;
import dev.windlass.queue.QueueInfo;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.schedule.Schedule;
import dev.windlass.testing.HandWorker;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GuardsTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>\"'</textarea>";
    private static final String CONTROLS = Character.toString(0x1b)
            + Character.toString(0x9b)
            + Character.toString(0x202e)
            + Character.toString(0x200f);
    private static final List<String> LISTS =
            List.of("/", "/queues", "/jobs", "/dlq", "/dlq/export", "/schedules", "/subscriptions", "/workers");

    private final Windlass windlass = SITE.windlass;
    private final Visitor admin = Visitor.with("all-admin");

    /** A queue with a dead job, and a schedule and a subscription of its own name. */
    private record Sample(String queue, String job) {
        static Sample of(String prefix) {
            String queue = fresh(prefix);
            String job = SITE.dead(queue, "no route to " + prefix);
            SITE.windlass.schedules().set(Schedule.every(queue, ofHours(1), NewJob.of(queue, 1)));
            SITE.windlass.subscriptions().set(queue, List.of(queue));
            return new Sample(queue, job);
        }

        List<String> pages() {
            return List.of(
                    "/queues/" + queue,
                    "/jobs?queue=" + queue,
                    "/dlq?queue=" + queue,
                    "/dlq/export?queue=" + queue,
                    "/jobs/" + job,
                    "/jobs/" + job + "/json",
                    "/jobs/" + job + "/edit",
                    "/schedules/" + queue,
                    "/schedules/" + queue + "/edit",
                    "/schedules/" + queue + "/backfill",
                    "/subscriptions/edit?type=" + queue);
        }

        /** Every route that changes something, with a form that it would take from an admin. */
        Map<String, String> changes() {
            Map<String, String> forms = new LinkedHashMap<>();
            forms.put("/queues/" + queue, "action=pause");
            forms.put("/new-queue", "queue=" + queue + "-new");
            forms.put("/jobs/" + job, "action=replay");
            forms.put("/jobs/" + job + "/edit", "payload=2");
            forms.put("/bulk?queue=" + queue, "action=delete-dead&all=true");
            forms.put("/enqueue", "payload=1&queue=" + queue);
            forms.put("/publish", "payload=1&type=" + queue);
            forms.put("/schedules/" + queue, "action=delete");
            forms.put("/schedules/" + queue + "/edit", "every=1s&queue=mail-mine");
            forms.put("/schedules/" + queue + "/backfill", "firstTick=2020-01-01&lastTick=2020-01-02");
            forms.put("/new-schedule", "id=another&every=1s&queue=" + queue);
            forms.put("/subscriptions", "type=" + queue);
            forms.put("/subscriptions/edit?type=" + queue, "queues=mail-mine");
            return forms;
        }
    }

    private void changesNothing(Runnable requests) {
        Supplier<List<Object>> stored = () -> List.of(
                windlass.audit().latest(1),
                windlass.queues().list().stream().map(QueueInfo::totals).toList());
        List<Object> before = stored.get();
        requests.run();
        assertThat(stored.get()).isEqualTo(before);
    }

    private void isRefused(Sample sample, int status, String... headers) {
        changesNothing(() -> sample.changes()
                .forEach((path, form) -> assertThat(
                                SITE.post(path, form, headers).status())
                        .as(path)
                        .isEqualTo(status)));
    }

    @Test
    void aSessionIsASignedCookieThatTheApiDoesNotAccept() {
        TestApi.Answer signedIn = SITE.post(
                "/sign-in",
                "token=all-admin&next=%2Fdlq%3Fqueue%3Da",
                "Content-Type",
                Visitor.FORM,
                "Origin",
                "https://jobs.example",
                "Sec-Fetch-Site",
                "same-origin");
        assertThat(signedIn.is(303).header("location")).isEqualTo("/dlq?queue=a");
        assertThat(signedIn.header("set-cookie"))
                .containsIgnoringCase("HttpOnly")
                .contains("SameSite=Lax", "Secure")
                .doesNotContain("all-admin");

        admin.get("/v1/queues").is(401);
        new Visitor(admin.cookie() + "0").get("/").is(401);
        assertThat(admin.post("/sign-out").header("set-cookie")).contains("=; Max-Age=0");
        admin.get("/").is(401);
    }

    @Test
    void signingInNeedsATokenThatReadsAndLeadsOnlyToThisSite() {
        assertThat(Visitor.NOBODY.post("/sign-in", "token", "mistyped").is(401).text())
                .contains("not known")
                .doesNotContain("mistyped");
        assertThat(Visitor.NOBODY
                        .post("/sign-in", "token", "all-enqueue")
                        .is(403)
                        .header("set-cookie"))
                .isNull();
        for (String next :
                List.of("//other.example", "/\\other.example", "https://other.example", "/\t/other.example", "")) {
            assertThat(Visitor.NOBODY
                            .post("/sign-in", "token", "all-read", "next", next)
                            .header("location"))
                    .isEqualTo("/");
        }
        Servers.OPEN.get("/").is(200);
    }

    @Test
    void aStrangerSeesAndChangesNothing() {
        Sample sample = Sample.of("secret");
        Stream.concat(LISTS.stream(), sample.pages().stream())
                .forEach(path -> assertThat(Visitor.NOBODY.get(path).is(401).text())
                        .contains("Sign in")
                        .doesNotContain("no route"));
        isRefused(sample, 401, "Content-Type", Visitor.FORM);
    }

    @Test
    void aReaderChangesNothingAndIsOfferedNoChange() {
        Sample sample = Sample.of("read");
        Visitor reader = Visitor.with("all-read");
        isRefused(sample, 403, "Content-Type", Visitor.FORM, "Cookie", reader.cookie());
        for (String path : List.of(
                "/queues/" + sample.queue,
                "/jobs/" + sample.job,
                "/dlq",
                "/schedules/" + sample.queue,
                "/subscriptions")) {
            assertThat(admin.get(path).text()).contains("name=\"action\"");
            assertThat(reader.get(path).is(200).text()).doesNotContain("name=\"action\"");
        }
    }

    @Test
    void aTokenForSomeQueuesLearnsNothingOfTheOthers() {
        Sample own = Sample.of("mail-own");
        Sample other = Sample.of("payroll");
        Visitor limited = Visitor.with("mail-admin");
        Visitor.registerWorker("w1", 1, own.queue, other.queue);

        LISTS.forEach(path -> assertThat(limited.get(path).is(200).text())
                .as(path)
                .contains("mail-")
                .doesNotContain("payroll"));
        own.pages().forEach(path -> limited.get(path).is(200));
        other.pages().forEach(path -> limited.get(path).is(403));
        limited.get("/audit").is(403);
        assertThat(limited.get("/").text()).doesNotContain("All queues");
        limited.get("/jobs?q=" + other.job).is(200);
        isRefused(other, 403, "Content-Type", Visitor.FORM, "Cookie", limited.cookie());

        limited.post("/bulk", "action", "delete-dead", "id." + other.job, "on").is(403);
        String selection = limited.post("/bulk", "action", "delete-dead", "all", "true")
                .is(303)
                .header("location");
        limited.post(selection, "action", "start").is(303);
        Browser.waitUntil(() -> assertThat(Visitor.getCounts(own.queue).dead()).isZero());
        assertThat(Visitor.getCounts(other.queue).dead()).isOne();
    }

    @Test
    void onlyATokenForEveryQueueIsOfferedTheNearestName() {
        SITE.enqueue("mailbox", "1");
        for (String path :
                List.of("/queues/mail-box", "/jobs?queue=mail-box", "/v1/queues/mail-box", "/v1/dlq?queue=mail-box")) {
            assertThat(SITE.get(path, "Authorization", "Bearer all-read")
                            .is(404)
                            .text())
                    .contains("mailbox");
            assertThat(SITE.get(path, "Authorization", "Bearer mail-admin")
                            .is(404)
                            .text())
                    .doesNotContain("mailbox");
        }
    }

    @Test
    void aPostFromAnotherSiteOrAsPlainTextIsRefused() {
        Sample sample = Sample.of("forged");
        isRefused(sample, 403, "Content-Type", Visitor.FORM, "Cookie", admin.cookie(), "Sec-Fetch-Site", "cross-site");
        isRefused(
                sample, 403, "Content-Type", Visitor.FORM, "Cookie", admin.cookie(), "Origin", "http://other.example");
        isRefused(sample, 415, "Content-Type", "text/plain", "Cookie", admin.cookie());
    }

    @Test
    void aGetChangesNothing() {
        Sample sample = Sample.of("get");
        changesNothing(() ->
                sample.changes().forEach((path, form) -> admin.get(path + (path.contains("?") ? "&" : "?") + form)));
    }

    @Test
    void usersTextShowsAsTextUnderAPolicyWithNothingInlineOrForeign() {
        String queue = fresh("hostile");
        String text = MARKUP + CONTROLS;
        String job = windlass.enqueue(
                        NewJob.of(queue, text),
                        o -> o.group(text).uniqueKey(text).idempotencyKey(text))
                .id();
        HandWorker worker = new HandWorker(windlass, queue);
        worker.finish(worker.claim(1), Outcome.GaveUp.permanently(new Failure(text.replace("</textarea>", ""), text)));
        windlass.schedules().set(Schedule.every(queue, ofHours(1), NewJob.of(queue, text)));
        windlass.as(text).subscriptions().set(MARKUP.replace(' ', '/'), List.of(queue));

        for (String path : List.of(
                "/?findings=all",
                "/queues/" + queue,
                "/jobs?queue=" + queue,
                "/dlq?queue=" + queue,
                "/jobs/" + job,
                "/jobs/" + job + "/edit",
                "/schedules/" + queue,
                "/schedules/" + queue + "/edit",
                "/subscriptions",
                "/audit",
                "/jobs/" + PageUrl.encode(text.replace("/", "")),
                "/workers?q=" + PageUrl.encode(MARKUP))) {
            TestApi.Answer page = admin.get(path);
            assertThat(page.text())
                    .as(path)
                    .contains("&lt;img")
                    .doesNotContain("<img src=x")
                    .doesNotContainPattern("[" + CONTROLS + "]")
                    .doesNotContainPattern("<script>|<style| style=|(src|href)=\"(?![/#])");
            assertThat(page.header("content-security-policy"))
                    .contains("default-src 'none'", "frame-ancestors 'none'")
                    .doesNotContain("unsafe");
        }
        assertThat(admin.get("/jobs/" + job).text()).contains("\\u001b\\u009b\\u202e\\u200f");
    }
}
