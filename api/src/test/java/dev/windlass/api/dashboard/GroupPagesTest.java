package dev.windlass.api.dashboard;

import static dev.windlass.api.dashboard.Visitor.SITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.api.TestApi;
import dev.windlass.job.NewJob;
import dev.windlass.queue.CircuitBreaker;
import dev.windlass.queue.GroupSettings;
import dev.windlass.queue.QueueSettings;
import dev.windlass.testing.HandWorker;
import org.junit.jupiter.api.Test;

class GroupPagesTest {
    private static final String GROUP = "<b>acme</b> & co/1";

    private final Windlass windlass = SITE.windlass;
    private final Visitor admin = Visitor.with("all-admin");
    private final String queue = TestApi.fresh("groups");
    private final String groupPath = PageUrl.ofGroup(queue, GROUP).toString();
    private final String jobId = addJob(GROUP);

    private String addJob(String group) {
        return windlass.enqueue(NewJob.of(queue, 1), o -> o.group(group)).id();
    }

    @Test
    void theQueuePageLinksToItsBusiestGroups() {
        assertThat(admin.get("/queues/" + queue).is(200).text())
                .contains("Busiest groups", groupPath, "&lt;b&gt;acme")
                .doesNotContain(GROUP);
    }

    @Test
    void savingALimitKeepsAConcurrentPause() {
        admin.post(groupPath, "action", "pause").is(303);
        admin.post(groupPath, "action", "set", "maxRunning", "2", "rateLimit", "")
                .is(303);

        assertThat(windlass.groups().get(queue, GROUP).settings())
                .isEqualTo(GroupSettings.NONE.maxRunning(2).paused(true));
        assertThat(admin.get("/queues/" + queue + "/groups").is(200).text()).contains("2 at once", "paused");
    }

    @Test
    void anInvalidLimitIsReportedOnce() {
        assertThat(admin.post(groupPath, "action", "set", "rateLimit", "fast")
                        .is(400)
                        .text())
                .containsOnlyOnce("expected a rate");
    }

    @Test
    void closesAnOpenCircuit() {
        windlass.queues().update(queue, QueueSettings.NONE.groupCircuitBreaker(CircuitBreaker.DEFAULT.failures(1)));
        HandWorker worker = new HandWorker(windlass, queue);
        worker.fail(worker.claim(1), "503");
        assertThat(admin.get(groupPath).is(200).text()).contains("circuit open", "Close the circuit", jobId);

        admin.post(groupPath, "action", "resume").is(303);

        assertThat(worker.claim(1)).hasSize(1);
    }

    @Test
    void aTokenForOtherQueuesReachesNoGroup() {
        Visitor restricted = Visitor.with("mail-admin");

        restricted.get(groupPath).is(403);
        restricted.get("/queues/" + queue + "/groups").is(403);
        restricted.post(groupPath, "action", "pause").is(403);
    }

    @Test
    void filtersJobsByExactGroup() {
        String otherId = addJob(GROUP + "0");

        assertThat(admin.get(PageUrl.of("/jobs")
                                .with("queue", queue)
                                .with("group", GROUP)
                                .toString())
                        .is(200)
                        .text())
                .contains(jobId)
                .doesNotContain(otherId);
    }

    @Test
    void anInvalidFilterKeepsTheTabCounts() {
        assertThat(admin.get("/jobs?since=soonish&queue=" + queue).is(400).text())
                .contains("waiting <span>1</span>");
    }
}
