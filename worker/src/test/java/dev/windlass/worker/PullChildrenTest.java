package dev.windlass.worker;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.json.JsonText;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.pull.ClaimRequest;
import dev.windlass.spi.pull.LeaseExpiry;
import dev.windlass.spi.pull.PulledJob;
import dev.windlass.spi.pull.Report;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Children that a pull worker runs. */
class PullChildrenTest extends WorkflowRig {
    private List<PulledJob> claimTasks(Duration lease) {
        var request = new ClaimRequest("task", "w", 100, ofMinutes(1), lease, LeaseExpiry.LOSES_WORKER);
        return windlass.runtime()
                .pullStore()
                .claim(request, new CompletableFuture<>())
                .join();
    }

    @Test
    void aReportedResultResumesTheParent() {
        start((_, attempt) -> attempt.result(
                attempt.spawn("child", new Task("a"), Integer.class).join() + 1));
        String id = enqueue();
        PulledJob child = claimTasks(ofMinutes(1)).getFirst();

        windlass.runtime()
                .pullStore()
                .report(List.of(new Report.End(child.token(), new Outcome.Succeeded(JsonText.parse("41")))));

        assertThat(child.job().options().origin().parentId()).isEqualTo(id);
        assertThat(awaitResult(id)).isEqualTo("42");
    }

    @Test
    void aBatchIsCompleteWhenAllItsChildrenAreReported() {
        start((_, attempt) -> attempt.result(
                attempt.spawnAll("all", createTasks(250)).joinCounts().succeeded()));
        String id = enqueue();

        for (int reportCount = 0; reportCount < 250; ) {
            List<Report> reports = claimTasks(ofMinutes(1)).stream()
                    .map(job -> Report.succeed(job.token()))
                    .toList();
            reportCount += windlass.runtime().pullStore().report(reports).join().size();
        }

        assertThat(awaitResult(id)).isEqualTo("250");
    }

    @Test
    void aChildThatDiesOfAnExpiredLeaseFailsItsParent() {
        start((_, attempt) -> attempt.spawn("child", new Task("a").with(options -> options.maxAttempts(1)))
                .join());
        String id = enqueue();

        claimTasks(ofMillis(50));

        assertThat(ended(id).reason()).isEqualTo("child-failed");
    }
}
