package dev.windlass.worker;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.windlass.error.KeyReusedException;
import dev.windlass.job.Bulk;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import dev.windlass.job.internal.Pages;
import dev.windlass.queue.History;
import dev.windlass.queue.QueueSettings;
import dev.windlass.testing.RawQueue;
import dev.windlass.worker.handler.Child;
import dev.windlass.worker.handler.ChildFailedException;
import dev.windlass.workflow.ChildInfo;
import dev.windlass.workflow.ChildState;
import dev.windlass.workflow.WorkflowInfo;
import dev.windlass.workflow.Workflows;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Children and batches: joins, failures, replays, cancellation and limits. */
class ChildrenTest extends WorkflowRig {
    @Test
    void joinReturnsAResultThatHasLeftTheHistory() {
        windlass.queues().update("task", QueueSettings.NONE.history(new History(ofDays(1), 0, 0)));
        String large = "x".repeat(5000);
        String id = startParent((_, attempt) -> {
            Child<String> first = attempt.spawn("first", new Task("a"), String.class);
            Child<String> second = attempt.spawn("second", new Task(large), String.class);
            attempt.result(first.join() + second.join());
        });

        assertThat(awaitResult(id)).isEqualTo("\"A" + "X".repeat(5000) + "\"");
        assertThat(completedTasks).containsExactlyInAnyOrder("a", large);
        assertThat(windlass.queues().get("task").totals().enqueued()).isEqualTo(2);
    }

    @Test
    void aBatchRunsEachChildOnceAndResumesItsParentOnce() {
        brokenTasks.addAll(List.of("t7", "t1500"));
        String id = startParent((_, attempt) ->
                attempt.result(attempt.spawnAll("all", createTasks(2000)).joinCounts()));

        assertThat(awaitResult(id)).isEqualTo("{\"total\":2000,\"succeeded\":1998,\"dead\":2,\"cancelled\":0}");
        assertThat(completedTasks).hasSize(1998).doesNotHaveDuplicates();
        assertThat(parentRunCount).hasValue(2);
        List<JobInfo> dead = windlass.workflows().listChildren(id, null, ChildState.DEAD, 10, null).items().stream()
                .map(child -> job(child.id()))
                .toList();
        assertThat(dead)
                .extracting(child -> child.payload().text(), JobInfo::parentId)
                .containsExactly(tuple("{\"name\":\"t7\"}", id), tuple("{\"name\":\"t1500\"}", id));
    }

    @Test
    void listsChildrenPageByPage() {
        start((_, attempt) -> {
            attempt.spawn("one", new Task("a"));
            attempt.spawnAll("many", createTasks(600));
        });
        String id = enqueue();
        awaitState(id, JobState.SUSPENDED);

        List<ChildInfo> children = Pages.stream(
                        cursor -> windlass.workflows().listChildren(id, null, ChildState.UNFINISHED, 250, cursor))
                .toList();

        assertThat(children).hasSize(601).doesNotHaveDuplicates();
        windlass.runtime().flushOutboxes();
        assertThat(windlass.jobs().stream(JobFilter.ANY.queue("task"))
                        .map(JobInfo::id)
                        .sorted())
                .containsExactlyElementsOf(
                        children.stream().map(ChildInfo::id).sorted().toList());
        assertThat(windlass.workflows().listChildren(id, "one", null, 10, null).items())
                .containsExactly(children.getFirst());
    }

    @Test
    void anEmptyBatchIsCompleteAtOnce() {
        awaitResult(
                startParent((_, attempt) -> attempt.spawnAll("none", List.of()).join()));

        assertThat(parentRunCount).hasValue(1);
    }

    @Test
    void aBatchWhoseStreamFailsCreatesNoChild() {
        start(createParentWorker((_, attempt) ->
                        attempt.spawnAll("all", createTasks(1500).map(task -> {
                            if (attempt.number() == 1 && task.name().equals("t1400")) {
                                throw new IllegalStateException("the query failed");
                            }
                            return new Task(task.name() + "-" + attempt.number());
                        })))
                .handle(Task.class, this::handleTask));

        awaitResult(enqueue(options -> options.backoff(AT_ONCE)));

        assertThat(completedTasks).hasSize(1500).allMatch(name -> name.endsWith("-2"));
        windlass.runtime().flushOutboxes();
        assertThat(RawQueue.read(windlass, "mail").leftovers()).doesNotContain("outbox", "outboxEntries");
    }

    @Test
    void aFailedChildKillsItsParentOnlyOnceTheOthersHaveEnded() {
        brokenTasks.add("a");
        String id = startParent((_, attempt) -> {
            attempt.spawn("other", new Task("blocked"));
            attempt.spawn("failing", new Task("a")).join();
        });
        awaitWorkflow(
                id, info -> info.waits().stream().anyMatch(wait -> wait.name().equals("other")));

        windlass.jobs().cancel(awaitChildId(id, "other"));

        assertThat(ended(id).reason()).isEqualTo("child-failed");
        assertThat(job(id).error()).contains("child \"failing\" is dead");
    }

    @Test
    void aChildThatIsNeverJoinedStillFailsItsParent() {
        brokenTasks.add("a");

        String id = startParent((_, attempt) -> attempt.step("start", () -> attempt.spawn("child", new Task("a"))));

        assertThat(ended(id).reason()).isEqualTo("child-failed");
    }

    @Test
    void replayingAParentReplaysOnlyItsDeadChildren() {
        brokenTasks.addAll(List.of("t3", "t400"));
        String id = startParent(
                (_, attempt) -> attempt.spawnAll("all", createTasks(500)).join());
        assertThat(ended(id).error()).contains("batch \"all\" has 2 dead and 0 cancelled children of 500");
        brokenTasks.clear();

        windlass.dlq().replay(id);

        awaitResult(id);
        assertThat(completedTasks).hasSize(500).doesNotHaveDuplicates();
    }

    @Test
    void replayingDeadChildrenResumesEveryAncestorThatDiedOfThem() {
        brokenTasks.addAll(List.of("t0", "t1"));
        String id = startParent((mail, attempt) -> {
            if (mail.n() < 2) {
                attempt.spawn("next", new Mail(mail.n() + 1)).join();
            } else {
                attempt.spawnAll("leaves", createTasks(3)).join();
            }
        });
        awaitState(id, JobState.DEAD);
        brokenTasks.clear();

        windlass.dlq().replay(JobFilter.ANY.queue("task"), Bulk.NOW);

        awaitState(id, JobState.SUCCEEDED);
        assertThat(completedTasks).containsExactlyInAnyOrder("t0", "t1", "t2");
    }

    @Test
    void aHandledFailureStaysAFailureAfterTheChildIsReplayed() {
        brokenTasks.add("a");
        String id = startParent((_, attempt) -> {
            String path = "first choice";
            try {
                attempt.spawn("child", new Task("a")).join();
            } catch (ChildFailedException _) {
                path = "fallback";
            }
            attempt.awaitSignal("continue", Boolean.class);
            attempt.result(path);
        });
        awaitWorkflow(id, info -> !info.timers().isEmpty());
        brokenTasks.clear();
        windlass.dlq().replay(awaitChildId(id, "child"));
        awaitWorkflow(id, info -> info.children().getFirst().counts().succeeded() == 1);

        windlass.jobs().signal(id, "continue", true);

        assertThat(awaitResult(id)).isEqualTo("\"fallback\"");
    }

    @Test
    void everyEndOfAChildReachesItsParent() {
        windlass.enqueue(new Task("holder").with(options -> options.uniqueKey("held")));
        start((_, attempt) -> {
            attempt.spawn("cancelled", new Task("a"));
            attempt.spawn("deleted", new Task("b"));
            attempt.spawn("expired", new Task("c").with(options -> options.expiresIn(ofMillis(1))));
            attempt.spawn("duplicate", new Task("d").with(options -> options.uniqueKey("held")));
            attempt.spawn("lost", NewJob.of("doomed", 1));
            attempt.spawnAll("lost batch", IntStream.range(0, 600).mapToObj(index -> NewJob.of("doomed", index)));
        });
        String id = enqueue();
        awaitState(id, JobState.SUSPENDED);

        windlass.jobs().cancel(awaitChildId(id, "cancelled"));
        windlass.jobs().delete(awaitChildId(id, "deleted"));
        windlass.queues().delete("doomed", true);
        awaitWithTimeout().until(() -> !windlass.queues().runMaintenance("task") && job(id).state() == JobState.DEAD);

        assertThat(windlass.workflows().get(id).children())
                .extracting(
                        WorkflowInfo.Children::reason,
                        children -> children.counts().cancelled())
                .containsExactly(
                        tuple("cancelled", 1L),
                        tuple("deleted", 1L),
                        tuple("expired", 1L),
                        tuple("duplicate", 1L),
                        tuple("queue-deleted", 1L),
                        tuple(null, 600L));
        assertThat(windlass.queues().names()).doesNotContain("doomed");
    }

    @Test
    void cancellingGoesDownTheTreeButSparesDetachedChildren() {
        String id = startParent((mail, attempt) -> {
            if (mail.n() == 0) {
                attempt.spawnDetached("audit", NewJob.of("unserved", 0));
                attempt.spawn("branch", new Mail(1));
            } else {
                attempt.spawn("running", new Task("blocked"));
                attempt.spawnAll("waiting", IntStream.range(0, 700).mapToObj(index -> NewJob.of("unserved", index)));
            }
        });
        String branch = awaitChildId(id, "branch");
        awaitState(branch, JobState.SUSPENDED);
        String running = awaitChildId(branch, "running");
        awaitState(running, JobState.RUNNING);

        windlass.jobs().cancel(id);

        awaitWorkflow(
                id, info -> info.findChildren("branch").orElseThrow().counts().cancelled() == 1);
        assertThat(job(running).state()).isEqualTo(JobState.CANCELLED);
        assertThat(windlass.queues().get("unserved").totals().cancelled()).isEqualTo(700);
        assertThat(job(awaitChildId(id, "audit")).state()).isEqualTo(JobState.WAITING);
    }

    @Test
    void aParentDoesNotDeadlockOnAChildInItsOwnOrderedGroup() {
        windlass.queues()
                .update(
                        "mail",
                        QueueSettings.NONE.groupOrdered(true).maxRunning(1).maxWaiting(1));
        start((mail, attempt) -> {
            if (mail.n() == 0) {
                attempt.spawnAll(
                                "children",
                                Stream.of(1, 2).map(n -> new Mail(n).with(options -> options.group("order"))))
                        .join();
            }
        });

        awaitResult(enqueue(options -> options.group("order")));

        assertThat(mail().totals().succeeded()).isEqualTo(3);
    }

    @Test
    void anOpenBatchHoldsEarlyJobsAndCompletesWhenClosed() {
        String id = startParent((_, attempt) -> {
            attempt.awaitSignal("start", Boolean.class);
            attempt.result(
                    attempt.openBatch("open", createTasks(2)).joinCounts().succeeded());
        });
        Workflows workflows = windlass.workflows();
        List<String> early = workflows.addToBatch(id, "open", List.of(new Task("early")), "key");
        assertThat(workflows.addToBatch(id, "open", List.of(new Task("early")), "key"))
                .isEqualTo(early);
        assertThatThrownBy(() -> workflows.addToBatch(id, "open", List.of(new Task("other")), "key"))
                .isInstanceOf(KeyReusedException.class);
        assertThat(windlass.runtime().flushOutboxes()).isFalse();

        windlass.jobs().signal(id, "start", true);
        awaitWorkflow(id, info -> info.children().getFirst().counts().succeeded() == 3);
        assertThatThrownBy(() -> workflows.addToBatch(id, "open", List.of(new Mail(1)), null))
                .hasMessageContaining("expected \"task\", got \"mail\"");
        workflows.addToBatch(id, "open", List.of(new Task("blocked")), null);
        String blocked = workflows
                .listChildren(id, "open", ChildState.UNFINISHED, 1, null)
                .items()
                .getFirst()
                .id();
        workflows.closeBatch(id, "open");
        assertThatThrownBy(() -> workflows.addToBatch(id, "open", List.of(new Task("late")), null))
                .hasMessageContaining("the batch is closed");
        windlass.runtime().flushOutboxes();
        windlass.jobs().cancel(blocked);

        assertThat(awaitResult(id)).isEqualTo("3");
        assertThat(job(early.getFirst()).payload().text()).contains("early");
    }

    @Test
    void anOpenBatchTakesAdditionsThatStartInTheMiddleOfAPack() {
        String id = startParent((_, attempt) ->
                attempt.openBatch("open", Stream.of(new Task("first"))).join());
        awaitState(id, JobState.SUSPENDED);

        List<String> ids =
                windlass.workflows().addToBatch(id, "open", createTasks(70).toList(), null);
        windlass.workflows().closeBatch(id, "open");

        awaitResult(id);
        assertThat(completedTasks).hasSize(71).doesNotHaveDuplicates();
        assertThat(job(ids.get(40)).result()).hasToString("\"T40\"");
    }

    @Test
    void rejectsAChildBeyondTheMaximumDepth() {
        String id = startParent(
                (mail, attempt) -> attempt.spawn("next", new Mail(mail.n() + 1)).join());

        assertThat(ended(id).reason()).isEqualTo("child-failed");
        assertThat(mail().totals().enqueued()).isEqualTo(Workflows.MAX_DEPTH + 1);
        assertThat(windlass.dlq().stream(JobFilter.ANY).toList().getLast().error())
                .contains("children nest at most 50 deep");
    }

    @Test
    void aChildContinuesItsParentsTrace() {
        String traceparent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        start((mail, attempt) -> attempt.result(
                mail.n() == 0
                        ? attempt.spawn("child", new Mail(1), String.class).join()
                        : attempt.origin().traceparent()));

        assertThat(awaitResult(enqueue(options -> options.origin(Origin.NONE.trace(traceparent, null)))))
                .contains(traceparent);
    }
}
