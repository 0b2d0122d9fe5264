package dev.windlass.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.localredis.TestRedis;
import dev.windlass.queue.History;
import dev.windlass.queue.QueueSettings;
import dev.windlass.testing.RawQueue;
import dev.windlass.worker.handler.Child;
import dev.windlass.workflow.DeathNotice;
import dev.windlass.workflow.WorkflowInfo;
import dev.windlass.workflow.WorkflowInfo.CompensationState;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compensations, restarts, and {@code onDead}. */
class CompensationTest extends WorkflowRig {
    private void awaitCompensations(String id, CompensationState... expected) {
        awaitWorkflow(
                id,
                info -> info.compensations().stream()
                        .map(WorkflowInfo.Compensation::state)
                        .toList()
                        .equals(List.of(expected)));
    }

    @Test
    void compensationsRunNewestFirstAfterATimeout() {
        start(createParentWorker((_, attempt) -> {
                    attempt.compensate("cleared", new Task("cleared"));
                    attempt.clearCompensations();
                    Stream.of("first", "second", "third").forEach(name -> attempt.compensate(name, new Task(name)));
                    attempt.sleep("rerun", ofMillis(1));
                    hang();
                })
                .handle(Task.class, this::handleTask));
        brokenTasks.add("second");

        String id = enqueue(options -> options.timeout(ofSeconds(2)).maxAttempts(1));

        awaitCompensations(
                id,
                CompensationState.CLEARED,
                CompensationState.SUCCEEDED,
                CompensationState.DEAD,
                CompensationState.SUCCEEDED);
        assertThat(completedTasks).containsExactly("third", "first");
    }

    @Test
    void aCompensationWithKeysRunsAgainAfterARestart() {
        start(createParentWorker((_, attempt) -> {
                    attempt.compensate(
                            "refund",
                            new Task("refund")
                                    .with(o -> o.idempotencyKey("refund-7").uniqueKey("7")));
                    throw attempt.giveUp("out of stock");
                })
                .handle(Task.class, this::handleTask));
        String id = enqueue();
        awaitCompensations(id, CompensationState.SUCCEEDED);

        windlass.dlq().restart(id);

        awaitWithTimeout().untilAsserted(() -> assertThat(completedTasks).containsExactly("refund", "refund"));
    }

    @Test
    void aDeathNoticeHasTheTagsOfItsJob() {
        windlass.queues().update("mail", QueueSettings.NONE.onDead("notices"));
        start((_, attempt) -> {
            throw attempt.giveUp("no such address");
        });

        enqueue(options -> options.tags("customer-42"));

        awaitWithTimeout()
                .untilAsserted(() -> assertThat(windlass.jobs().stream(JobFilter.ANY.tag("customer-42")))
                        .extracting(JobInfo::queue)
                        .containsExactlyInAnyOrder("mail", "notices"));
    }

    @Test
    void aCancelledJobCompensatesOnlyAfterItsRunningChildHasEnded() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        CompletableFuture<Void> released = new CompletableFuture<>();
        windlass.queues().update("mail", QueueSettings.NONE.history(new History(ofDays(1), 0, 0)));
        start(createParentWorker((_, attempt) -> {
                    attempt.compensate("refund", new Task("refund"));
                    attempt.spawn("ship", new Task("ship")).join();
                })
                .handle(Task.class, (task, _) -> {
                    if (task.name().equals("ship")) {
                        started.countDown();
                        released.join();
                    }
                    completedTasks.add(task.name());
                }));
        String id = enqueue();
        awaitLatch(started);
        awaitState(id, JobState.SUSPENDED);
        assertThatThrownBy(() -> windlass.jobs().delete(id))
                .hasMessageContaining("has compensations that have not ended");

        windlass.jobs().cancel(id);
        windlass.runtime().flushOutboxes();
        assertThat(windlass.queues().get("task").totals().enqueued()).isEqualTo(1);
        released.complete(null);

        awaitWithTimeout()
                .until(() -> !windlass.queues().runMaintenance("mail")
                        && RawQueue.read(windlass, "mail").owners("notes").isEmpty());
        assertThat(completedTasks).containsExactly("ship", "refund");
    }

    @Test
    void aCompensatedJobIsRestartedWithNewKeysAndNeverReplayed() {
        brokenTasks.add("ship");
        Queue<String> chargeKeys = new ConcurrentLinkedQueue<>();
        String id = startParent((_, attempt) -> {
            attempt.step("charge", () -> chargeKeys.add(attempt.idempotencyKey("charge")));
            attempt.compensate("refund", new Task("refund"));
            attempt.spawn("ship", new Task("ship")).join();
        });
        awaitCompensations(id, CompensationState.SUCCEEDED);
        brokenTasks.clear();

        assertThatThrownBy(() -> windlass.dlq().replay(id)).hasMessageContaining("has been compensated");
        assertThatThrownBy(() -> windlass.dlq().replay(awaitChildId(id, "ship")))
                .hasMessageContaining("the parent of job");
        windlass.dlq().restart(id);

        awaitResult(id);
        assertThat(chargeKeys).hasSize(2).doesNotHaveDuplicates();
        assertThat(completedTasks).containsExactly("refund", "ship");
    }

    @Test
    void aChildsCompensationRunsOnlyIfTheChildSucceededAndGetsItsResult() {
        brokenTasks.add("reserve");
        start(Worker.on(windlass).handle("undo", JsonText.class, (payload, _) -> completedTasks.add(payload.text())));
        String id = startParent((_, attempt) -> {
            for (String name : List.of("charge", "reserve")) {
                attempt.spawn(name, new Task(name)).compensate(NewJob.of("undo", Map.of("order", 1)), "inputs");
            }
        });

        awaitCompensations(id, CompensationState.SUCCEEDED, CompensationState.CLEARED);
        assertThat(completedTasks).containsExactly("charge", "{\"order\":1,\"inputs\":{\"charge\":\"CHARGE\"}}");
    }

    @Test
    void storesNoSignalResultOrCompensationInPlaintextIfTheClientHasKeys() {
        String key = "test:" + Base64.getEncoder().encodeToString(new byte[32]);
        windlass = namespace.connect(TestRedis.url(), options -> options.encryptionKeys(key));
        start(Worker.on(windlass).handle("undo", JsonText.class, (payload, _) -> completedTasks.add(payload.text())));
        String id = startParent((_, attempt) -> {
            Child<JsonText> child = attempt.spawn("child", new Task(attempt.awaitSignal("name", String.class)));
            child.compensate(NewJob.of("undo", Map.of("note", "secret")), "inputs");
            child.join();
            throw attempt.giveUp("failed");
        });
        windlass.jobs().signal(id, "name", "secret");

        awaitCompensations(id, CompensationState.SUCCEEDED);
        assertThat(completedTasks).contains("{\"note\":\"secret\",\"inputs\":{\"child\":\"SECRET\"}}");
        for (String queue : List.of("mail", "task", "undo")) {
            assertThat(new String(RawQueue.read(windlass, queue).keys().pack(), UTF_8))
                    .doesNotContainIgnoringCase("secret");
        }
    }

    @Test
    void anOnDeadQueueGetsOneNoticeForEachDeath() {
        Queue<DeathNotice> notices = new ConcurrentLinkedQueue<>();
        windlass.queues().update("mail", QueueSettings.NONE.onDead("notices"));
        windlass.queues().update("notices", QueueSettings.NONE.onDead("notices"));
        start(Worker.on(windlass).handle("notices", DeathNotice.class, (notice, attempt) -> {
            notices.add(notice);
            throw attempt.giveUp("the notice fails too");
        }));
        String id = startParent((_, attempt) -> {
            throw attempt.giveUp("no such address");
        });
        ended(id);
        windlass.dlq().replay(id);

        awaitWithTimeout().until(() -> windlass.queues().get("notices").counts().dead() == 2);
        windlass.runtime().flushOutboxes();
        assertThat(windlass.queues().get("notices").totals().enqueued()).isEqualTo(2);
        assertThat(notices)
                .extracting(DeathNotice::jobId, DeathNotice::reason, DeathNotice::cause)
                .containsOnly(tuple(id, "permanent-failure", "no such address"));
    }
}
