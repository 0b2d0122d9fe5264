package dev.windlass.topology;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.job.Enqueued;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.LocalCluster;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Attempt;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Workflows whose parents, children and compensations are on different nodes. */
class ClusterWorkflowTest extends Rig {
    private static final int PARENT_COUNT = 200;
    private static final int BATCH_SIZE = 5;

    private final Set<String> childIds = ConcurrentHashMap.newKeySet();
    private final Set<String> compensationIds = ConcurrentHashMap.newKeySet();

    private static void handleParent(Integer number, Attempt attempt) {
        attempt.compensate("undo", NewJob.of("c", number));
        attempt.spawnAll("first", Collections.nCopies(BATCH_SIZE, NewJob.of("b", number)))
                .join();
        if (attempt.awaitSignal("approval", Boolean.class)) {
            attempt.result(
                    attempt.spawn("last", NewJob.of("b", number), Integer.class).join());
        } else {
            throw attempt.giveUp("rejected");
        }
    }

    @Test
    void noChildSignalOrCompensationIsLostOrDoubledWhenAPrimaryIsKilled() {
        LocalCluster cluster = own(LocalCluster.startWithReplicas());
        assertThat(Stream.of("a", "b", "c").map(queue -> cluster.ownerOf(cluster.slotOf(queue))))
                .doesNotHaveDuplicates();
        Windlass windlass = connect(cluster.url());
        own(Worker.on(connect(cluster.url()))
                .lease(ofSeconds(2))
                .handle("a", Integer.class, ClusterWorkflowTest::handleParent)
                .handle("b", Integer.class, (number, attempt) -> {
                    childIds.add(attempt.jobId());
                    attempt.result(number);
                })
                .handle("c", Integer.class, (_, attempt) -> compensationIds.add(attempt.jobId()))
                .start());
        List<Enqueued> parents = windlass.enqueueAll(IntStream.range(0, PARENT_COUNT)
                .mapToObj(number -> NewJob.of("a", number))
                .toList());
        LocalRedis childNode = cluster.ownerOf(cluster.slotOf("b"));

        for (int number = 0; number < PARENT_COUNT; number++) {
            windlass.jobs().signal(parents.get(number).id(), "approval", number % 2 == 0);
            if (number == PARENT_COUNT / 2) {
                patiently().until(() -> !childIds.isEmpty());
                childNode.kill();
            }
        }

        patiently()
                .until(() -> windlass.queues().get("a").totals().succeeded() + compensationIds.size() == PARENT_COUNT);
        windlass.runtime().flushOutboxes();
        int childCount = PARENT_COUNT * BATCH_SIZE + PARENT_COUNT / 2;
        assertThat(childIds).hasSize(childCount);
        assertThat(windlass.queues().get("b").totals().enqueued()).isEqualTo(childCount);
        assertThat(windlass.queues().get("c").totals().enqueued()).isEqualTo(PARENT_COUNT / 2);
        assertThat(windlass.jobs().get(parents.get(198).id()).result()).hasToString("198");
    }
}
