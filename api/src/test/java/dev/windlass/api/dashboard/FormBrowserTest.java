package dev.windlass.api.dashboard;

import static dev.windlass.api.dashboard.Visitor.SITE;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.NewJob;
import dev.windlass.schedule.Schedule;
import dev.windlass.testing.HandWorker;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** Forms keep their input and do what was confirmed. */
class FormBrowserTest extends SignedInBrowser {
    @Test
    void aDoubleClickOnRunNowEnqueuesOneRun() {
        windlass.schedules().set(Schedule.every(queue, ofHours(1), NewJob.of(queue, 1)));
        browser.open("/schedules/" + queue);
        browser.waitForText("No scheduler is running");
        new Actions(browser.driver).doubleClick(browser.findButton("Run now")).perform();
        browser.waitForText("Enqueued " + queue);
        assertThat(Visitor.getCounts(queue).waiting()).isOne();
    }

    @Test
    void anInvalidPaceIsReportedAtItsFieldAndKeepsTheSelection() {
        Visitor.createDeadJobs(queue, 3, "timeout");
        browser.open("/dlq?queue=" + queue);
        browser.find("#every").click();
        browser.find("td.tick input").click();
        browser.click("Replay selected");
        browser.fill("rate", "fast" + Keys.ENTER);
        assertThat(browser.find(".field-rate .field-error").getText()).startsWith("Pace: ");
        assertThat(browser.getValue("rate")).isEqualTo("fast");
        assertThat(browser.getText()).doesNotContain("rate: ");

        browser.fill("rate", "none" + Keys.ENTER);
        browser.waitForText("Replayed 2 jobs");
    }

    @Test
    void anInvalidTimeIsReportedInTheFilter() {
        SITE.dead(queue, "timeout");
        browser.open("/dlq?since=soonish&q=" + queue);
        assertThat(browser.find(".field-since .field-error").getText()).startsWith("Since: ");
        browser.fill("since", "2020-01-08" + Keys.ENTER);
        browser.waitForText("That is all: 1 job");
    }

    @Test
    void anInvalidCronIsReportedOnceUntilItIsEdited() {
        browser.open("/new-schedule");
        browser.fill("id", queue);
        browser.fill("queue", queue);
        browser.fill("cron", "61 * * * *" + Keys.ENTER);
        browser.waitForCount(1, ".field-cron .field-error");
        assertThat(browser.find(".preview .error").isDisplayed()).isFalse();

        browser.fill("cron", "1 * * * *");

        browser.waitForCount(0, ".field-error, [aria-invalid]");
    }

    @Test
    void anExpiredSessionKeepsTheSelection() {
        Visitor.createDeadJobs(queue, 2, "timeout");
        browser.open("/dlq?queue=" + queue);
        browser.find("td.tick input").click();
        browser.endSession();
        browser.click("Delete selected");
        browser.fill("token", "mistyped" + Keys.ENTER);
        browser.waitForText("This token is not known");
        browser.fill("token", "all-admin" + Keys.ENTER);
        browser.waitForCount(0, "dialog[open]");

        browser.click("Delete selected");
        browser.waitForText("Delete 1 job?");
    }

    @Test
    void deletingAQueueThatHasGrownAsksAgain() {
        SITE.enqueue(queue, "1");
        browser.open("/queues/" + queue);
        browser.click("Delete");
        browser.find("[name=confirmedJobCount]").click();
        SITE.enqueue(queue, "2");
        browser.find("[popover] .primary").click();

        browser.waitForText("Delete its 2 unfinished or dead jobs too");
        browser.waitForCount(1, ":popover-open .form-error");
        assertThat(Visitor.getCounts(queue).waiting()).isEqualTo(2);

        browser.click("Keep it");
        browser.waitForCount(0, ".form-error");
    }

    @Test
    void aConflictingEditKeepsTheInputUntilItIsConfirmed() {
        windlass.schedules().set(Schedule.every(queue, ofHours(1), NewJob.of(queue, 1)));
        browser.open("/schedules/" + queue + "/edit");
        windlass.schedules().set(Schedule.every(queue, ofHours(2), NewJob.of(queue, 1)));
        browser.fill("every", "3h" + Keys.ENTER);
        assertThat(browser.find(".conflict").getText()).contains("2h");
        assertThat(browser.getValue("every")).isEqualTo("3h");
        assertThat(windlass.schedules().get(queue).every()).isEqualTo(ofHours(2));

        browser.click("Overwrite");
        browser.waitForText("Saved.");
        assertThat(windlass.schedules().get(queue).every()).isEqualTo(ofHours(3));
    }

    @Test
    void anUneditedPayloadIsAPlainReplay() {
        String payload = "{\r\n \"name\": \"a" + Character.toString(0x202e) + "\",\n \"amount\": 1.50\r}";
        String id = SITE.enqueue(queue, payload);
        HandWorker worker = new HandWorker(windlass, queue);
        worker.giveUp(worker.claim(1), "declined");
        String key = windlass.jobs().get(id).idempotencyKey();

        browser.open("/jobs/" + id + "/edit");
        // A native submission converts every line break to CRLF.
        browser.evaluate("document.querySelector('main form').submit()");
        browser.waitForText("Replayed.");
        assertThat(windlass.jobs().get(id).payload().text()).isEqualTo(payload);
        assertThat(windlass.jobs().get(id).idempotencyKey()).isEqualTo(key);
    }
}
