package dev.windlass.check;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.spi.workflow.WorkflowKeys;
import dev.windlass.spi.workflow.WorkflowStore;
import dev.windlass.spi.workflow.WorkflowUpdate;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import dev.windlass.testing.RawQueue;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The finding for a workflow that can no longer advance, and the sweep of an outbox whose caller has crashed. */
class StalledWorkflowTest {
    private static final String KEY = WorkflowKeys.createOpenBatchKey("batch");

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connectOnClock();

    /** Suspends a new parent on a batch, through a client that delivers no outbox. */
    private String suspendParent(WorkflowEntry.ChildKind kind, List<NewJob> children) {
        RedisClientRuntime.of(windlass.runtime()).redis().setOutboxListener(_ -> {});
        String id = windlass.enqueue(NewJob.of("parent", 0)).id();
        HandWorker worker = new HandWorker(windlass, "parent");
        List<ClaimedJob> claimed = worker.claim(1);
        WorkflowStore store = windlass.runtime().openWorkflowStore(claimed.getFirst(), () -> false);
        store.add(new WorkflowUpdate.AddChildren(KEY, "batch", kind, KEY, children, 0, true));
        worker.finish(claimed, store.suspend(List.of(KEY), WorkflowEntry.NO_DEADLINE));
        return id;
    }

    private List<String> listProblemsAfter(Duration time) {
        namespace.clock().advance(time);
        return windlass.checks().findingsOf(windlass.queues().get("parent")).stream()
                .filter(finding -> finding.kind() == Finding.Kind.WORKFLOW_STALLED)
                .map(Finding::problem)
                .toList();
    }

    @Test
    void reportsUndeliveredMessagesUntilAnotherProcessSweepsThem() {
        suspendParent(WorkflowEntry.ChildKind.SINGLE, List.of(NewJob.of("child", 0)));
        assertThat(listProblemsAfter(ofSeconds(30))).isEmpty();
        assertThat(listProblemsAfter(ofSeconds(31))).singleElement().asString().contains("have not been delivered");

        try (Windlass scheduler = namespace.connectOnClock()) {
            scheduler.queues().runMaintenance("parent");
        }

        assertThat(windlass.queues().get("child").counts().waiting()).isEqualTo(1);
        assertThat(listProblemsAfter(ofDays(2))).isEmpty();
    }

    @Test
    void reportsAChildThatRedisHasLost() {
        String id = suspendParent(WorkflowEntry.ChildKind.SINGLE, List.of(NewJob.of("child", 0)));
        windlass.runtime().flushOutboxes();
        String childId = WorkflowKeys.formatChildId("child", KEY, 0);
        RawQueue.tamper(windlass, "records", childId, null);

        assertThat(listProblemsAfter(ofMinutes(6)))
                .singleElement()
                .asString()
                .contains(id, childId + " no longer exists");

        windlass.jobs().cancel(id);
        windlass.runtime().flushOutboxes();
        assertThat(windlass.workflows().get(id).children().getFirst().complete())
                .isTrue();
    }

    @Test
    void reportsAnOpenBatchThatIsNeverClosed() {
        String id = suspendParent(WorkflowEntry.ChildKind.OPEN_BATCH, List.of());
        assertThat(listProblemsAfter(ofHours(23))).isEmpty();
        assertThat(listProblemsAfter(ofHours(2))).singleElement().asString().contains("an open batch");

        windlass.workflows().closeBatch(id, "batch");

        assertThat(windlass.jobs().get(id).state()).isEqualTo(JobState.WAITING);
    }
}
