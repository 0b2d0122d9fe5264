package dev.windlass.api.dashboard;

import static dev.windlass.api.dashboard.Visitor.SITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.queue.QueueInfo;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** An operator's common tasks, from start to end. */
class BrowserTest extends SignedInBrowser {
    @Test
    void signingInOpensTheRequestedPage() {
        browser.endSession();
        browser.open("/workers");
        browser.fill("token", "all-admin" + Keys.ENTER);
        browser.waitForText("Sign out");
        assertThat(browser.driver.getCurrentUrl()).endsWith("/workers");
        assertThat(browser.evaluate("document.cookie")).isEqualTo("");
    }

    @Test
    void aFindingLeadsToItsDeadJobsAndTheyAreReplayed() {
        Visitor.createDeadJobs(queue, 60, "gateway timeout");
        SITE.dead(queue, "declined");
        browser.open("/?findings=all");
        browser.waitForCount(4, ".plot canvas");
        browser.find(".finding a[href*='" + queue + "&cause=gateway']").click();
        browser.waitForCount(50, "td.tick");
        browser.click("Show more");
        browser.waitForText("That is all: 60 jobs");

        browser.find("td.tick input").click();
        browser.waitForText("1 selected");
        browser.click("Delete selected");
        browser.click("Delete 1 job");
        browser.click("Back to the list");
        browser.click("Replay all");
        browser.fill("rate", "500/1s");
        browser.click("Replay 59 jobs");
        browser.waitForText("Replayed 59 jobs");
        assertThat(Visitor.getCounts(queue)).isEqualTo(new QueueInfo.Counts(0, 59, 0, 0, 1));
    }

    @Test
    void aPacedReplayOutlivesItsPageUntilItIsStoppedFromTheList() {
        Visitor.createDeadJobs(queue, 400, "timeout");
        browser.open("/dlq?queue=" + queue);
        browser.click("Replay all");
        browser.fill("rate", "5/sec");
        browser.click("Replay 400 jobs");
        browser.waitForText("The change continues if you leave this page");

        browser.click("Bulk changes");
        long deadCount = Visitor.getCounts(queue).dead();
        Browser.waitUntil(() -> assertThat(Visitor.getCounts(queue).dead()).isLessThan(deadCount));
        browser.click("Replay jobs");
        browser.click("Stop");
        browser.refreshUntil(() -> assertThat(browser.getText())
                .contains("stopped", "Replayed " + Visitor.getCounts(queue).waiting() + " of 400"));
    }

    @Test
    void aJobIsFoundByKeyboardAndReplayedWithAnotherPayload() {
        String markup = "<img src=x onerror=alert(1)>";
        String id = SITE.dead(queue, markup + " " + queue);
        browser.open("/workers");
        browser.find("body").sendKeys("gd");
        browser.waitForCount(1, ".causes");
        browser.find("body").sendKeys("/");
        browser.driver.switchTo().activeElement().sendKeys(queue, Keys.ENTER);
        browser.waitForText("That is all: 1 job");
        assertThat(browser.driver.getCurrentUrl()).endsWith("/dlq?q=" + queue);

        browser.click(id);
        browser.waitForText("Timeline");
        browser.waitForText(markup);
        browser.click("Edit and replay");
        browser.fill("payload", "{\"to\": ");
        browser.click("Replay");
        browser.waitForText("Payload: not valid JSON");
        browser.find("#payload").sendKeys(Keys.END, "\"ada\"}");
        browser.click("Replay");
        browser.waitForText("Replayed.");
        assertThat(SITE.windlass.jobs().get(id).payload().text()).isEqualTo("{\"to\": \"ada\"}");
    }

    @Test
    void aQueueRefreshesWhileItsSettingsAreEditedAndAsksBeforeItIsDeleted() {
        SITE.enqueue(queue, "1");
        browser.open("/queues/" + queue);
        browser.fill("maxRunning", "4");
        SITE.enqueue(queue, "2");
        browser.refreshUntilText("2 enqueued");
        browser.waitForCount(4, ".plot canvas");
        browser.click("Save");
        browser.waitForText("Saved maxRunning.");

        browser.click("Delete");
        browser.waitForText("Delete its 2 unfinished or dead jobs too");
        assertThat(SITE.windlass.queues().get(queue).settings().maxRunning()).contains(4);
        browser.find("[name=confirmedJobCount]").click();
        browser.find("[popover] .primary").click();
        browser.waitForText("Deleted the queue");
    }

    @Test
    void aScheduleIsPutInWordsAsItIsTyped() {
        browser.open("/new-schedule");
        browser.fill("id", queue);
        browser.fill("queue", queue);
        browser.fill("cron", "0 3 * * 1-5");
        browser.waitForText("At 03:00, Monday to Friday");
        browser.click("Create");
        browser.click("Run now");
        browser.waitForText("Recent ticks");
        assertThat(Visitor.getCounts(queue).waiting()).isOne();
    }
}
