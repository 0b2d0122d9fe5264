package dev.windlass.topology;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.job.BulkChange;
import dev.windlass.job.BulkChanges;
import dev.windlass.job.BulkExecutor;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.localredis.LocalCluster;
import dev.windlass.localredis.LocalSentinel;
import dev.windlass.queue.Rate;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class BulkFailoverTest extends Rig {
    private static final int JOB_COUNT = 300;

    @Test
    void completesABulkChangeAcrossASentinelFailover() {
        LocalSentinel group = own(LocalSentinel.start());

        assertCompletesAcrossFailover(group.url(), () -> group.primary().kill());
    }

    @Test
    void completesABulkChangeAcrossAClusterFailover() {
        LocalCluster cluster = own(LocalCluster.startWithReplicas());

        assertCompletesAcrossFailover(
                cluster.url(), () -> cluster.ownerOf(cluster.slotOf("@")).kill());
    }

    /** The process that began the change ends, and the primary that stores the change is killed. */
    private void assertCompletesAcrossFailover(String url, Runnable killPrimary) {
        Windlass first =
                namespace.connect(url, options -> options.minReplicas(1).timeout(ofSeconds(30)));
        first.enqueueAll(Collections.nCopies(JOB_COUNT, JOB));
        BulkChanges bulk = first.jobs().bulk();
        String id = bulk.select(JobAction.CANCEL, JobFilter.ALL, queue -> true).id();
        first.enqueue(JOB);
        bulk.start(id, new Rate(JOB_COUNT, ofSeconds(1)));
        try (BulkExecutor _ = bulk.startExecutor()) {
            patiently().until(() -> bulk.get(id).changed() > 0);
        }
        Windlass second = namespace.connect(url, options -> options.timeout(ofSeconds(30)));
        // This call also makes the client discover the nodes while the one in its URL is alive.
        assertThat(second.jobs().bulk().get(id).state()).isEqualTo(BulkChange.State.RUNNING);
        own(second.jobs().bulk().startExecutor());

        killPrimary.run();

        BulkChange change = second.jobs().bulk().await(id, ofSeconds(60));
        assertThat(change.state()).isEqualTo(BulkChange.State.COMPLETED);
        assertThat(second.queues().get("work").counts().waiting()).isEqualTo(1);
        assertThat(second.audit().latest(10)).hasSize(1);
    }
}
