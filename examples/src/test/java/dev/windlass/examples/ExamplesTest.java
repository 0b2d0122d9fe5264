package dev.windlass.examples;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.testing.Namespace;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ExamplesTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connect();

    private List<String> saidBy(Demo.Example example) throws Exception {
        List<String> said = new CopyOnWriteArrayList<>();
        example.run(windlass, said::add);
        return said;
    }

    @Test
    void theWelcomeEmailGoesOutOnItsRetry() throws Exception {
        assertThat(saidBy(WelcomeEmail::run)).containsExactly("Welcomed ada@example.com on attempt 2");
    }

    @Test
    void theSyncFetchesEveryPageWithinTheRate() throws Exception {
        assertThat(saidBy(ApiSync::run))
                .hasSize(16)
                .doesNotHaveDuplicates()
                .filteredOn(line -> line.startsWith("Synced"))
                .hasSize(15);

        List<JobInfo> jobs = windlass.jobs().stream(JobFilter.ANY).toList();
        Instant first = Collections.min(jobs.stream().map(JobInfo::createdAt).toList());
        Instant last = Collections.max(jobs.stream().map(JobInfo::finishedAt).toList());
        assertThat(Duration.between(first, last))
                .as("16 calls take four windows")
                .isGreaterThan(ofMillis(890));
        assertThat(windlass.queues().get("sync-page").totals().failedAttempts()).isZero();
    }

    @Test
    void theSubscriptionIsChargedOnce() throws Exception {
        assertThat(saidBy(SubscriptionCharge::run))
                .containsExactly(
                        "Sent the receipt for ch_7/2030-01 on attempt 3",
                        "Enqueued again, which is a duplicate: true",
                        "The gateway had 2 calls, and charged {7/2030-01=1900}");
    }

    @Test
    void theApprovedOrderShipsAndTheRejectedOrderIsRefunded() throws Exception {
        assertThat(saidBy(OrderApproval::run))
                .containsExactly(
                        "Picked tea",
                        "Order 1 shipped with LABEL-1",
                        "Order 2 is dead: rejected by Grace",
                        "Refunded: true",
                        "The gateway keeps [1900]");
    }

    @Test
    void theMonthEndSummaryCountsEveryInvoiceAfterAReplay() throws Exception {
        assertThat(saidBy(MonthEnd::run))
                .containsExactly(
                        "Flow: dead; dead invoices: 2; summary: skipped",
                        "Summary: 20000 invoices at rate 1.08",
                        "Flow: succeeded; dead invoices: 0; summary: succeeded",
                        "Sent 20000 invoices in all");
    }

    @Test
    void theExportResumesHalfWayAndHasEachRowOnce() throws Exception {
        assertThat(saidBy(ChunkedExport::run))
                .containsExactly(
                        "Exporting from row 0",
                        "Deploying",
                        "Exporting from row 500000",
                        "The file has 1000000 rows, whose ids add up to 500000500000");
    }

    @Test
    void theNightlyReportCoversEachDayInOrder() throws Exception {
        assertThat(saidBy(NightlyReport::run))
                .containsSubsequence(
                        "Built the sales report for 2025-02-28",
                        "Built the sales report for 2025-03-01",
                        "Built the sales report for 2025-03-02")
                .anyMatch(line -> line.matches("The next run is at .*T(00:00:00Z|03:00\\+03:00)"));
    }

    @Test
    void theCleanUpRunsUntilNothingIsLeft() throws Exception {
        assertThat(saidBy(CleanUp::run))
                .containsExactly(
                        "Deleted 1000 sessions, which leaves 1500",
                        "Deleted 1000 sessions, which leaves 500",
                        "Deleted 500 sessions, which leaves 0");
    }

    @Test
    void eachPersonIsRemindedOnceHoweverOftenTheyAreFound() throws Exception {
        assertThat(saidBy(Reminders::run))
                .containsExactlyInAnyOrder("Reminded Ada", "Reminded Grace", "Still to come: 1");
    }
}
