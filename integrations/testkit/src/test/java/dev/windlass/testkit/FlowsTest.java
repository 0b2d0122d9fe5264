package dev.windlass.testkit;

import static dev.windlass.flow.Flow.after;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.flow.Flow;
import dev.windlass.flow.FlowInfo;
import dev.windlass.flow.NodeOptions;
import dev.windlass.flow.RunOn;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.schedule.Schedule;
import dev.windlass.workflow.ChildCounts;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Declared flows on a real Redis, driven by {@link TestWindlass}. */
class FlowsTest {
    @JobQueue("task")
    record Task(String name, @Nullable Map<String, Object> inputs) implements Job {
        Task(String name) {
            this(name, null);
        }
    }

    @RegisterExtension
    final TestWindlass test = new TestWindlass();

    private final Windlass windlass = test.client();
    private final List<String> completedTasks = new CopyOnWriteArrayList<>();
    private final Set<String> failingTasks = ConcurrentHashMap.newKeySet();

    @BeforeEach
    void startWorker() {
        test.startWorker(worker -> worker.handle(Task.class, (task, attempt) -> {
            if (failingTasks.contains(task.name())) {
                throw attempt.giveUp("expected failure");
            }
            completedTasks.add(task.inputs() == null ? task.name() : task.name() + " " + task.inputs());
            attempt.result(task.name() + "-result");
        }));
    }

    private String startAndDrain(Job flow) {
        String id = windlass.enqueue(flow).id();
        test.drain();
        return id;
    }

    private String describeStates(String id) {
        FlowInfo flow = windlass.flows().get(id);
        return flow.nodes().entrySet().stream()
                .map(node -> node.getKey() + "=" + node.getValue().state())
                .collect(Collectors.joining(" ", flow.state() + ": ", ""));
    }

    @Test
    void passesTheResultsOfEachKindOfNode() {
        String id = startAndDrain(Flow.of("f")
                .add("a", new Task("a"))
                .addAll("b", List.of(new Task("b")), after("a").resultsField("inputs"))
                .addAll("empty", List.of())
                .addSignal("s", ofDays(1), after("empty"))
                .add("c", new Task("c"), after("a", "b", "s").resultsField("inputs")));
        assertThat(describeStates(id))
                .isEqualTo("suspended: a=succeeded b=succeeded empty=succeeded s=waiting c=pending");

        windlass.jobs().signal(id, "s", 42);
        test.drain();

        assertThat(completedTasks)
                .containsExactly(
                        "a", "b {a=a-result}", "c {a=a-result, b={total=1, succeeded=1, dead=0, cancelled=0}, s=42}");
        assertThat(windlass.jobs().get(id).result()).hasToString("{\"c\":\"c-result\"}");
        assertThat(windlass.flows().get(id).nodes().get("s").result()).hasToString("42");
    }

    @Test
    void runsOnlyCompletionNodesAfterAFailure() {
        failingTasks.add("a");

        String id = startAndDrain(Flow.of("f")
                .add("a", new Task("a"))
                .addSignal("s", null)
                .add("b", new Task("b"), after("a", "s"))
                .add("c", new Task("c"), after("a").runOn(RunOn.COMPLETION).resultsField("inputs")));

        assertThat(describeStates(id)).isEqualTo("dead: a=dead s=cancelled b=skipped c=succeeded");
        assertThat(completedTasks).containsExactly("c {a=null}");
        assertThat(windlass.flows().get(id).reason()).isEqualTo("child-failed");
        assertThat(windlass.flows().get(id).error()).contains("node \"a\" is dead");
    }

    @Test
    void resumesWhenItsDeadJobIsReplayed() {
        failingTasks.add("b");
        String id = startAndDrain(Flow.of("f")
                .add("a", new Task("a"))
                .add("b", new Task("b"), after("a"))
                .add("c", new Task("c"), after("b")));

        failingTasks.clear();
        windlass.dlq().replay(windlass.flows().get(id).nodes().get("b").jobId());
        test.drain();

        assertThat(completedTasks).containsExactly("a", "b", "c");
        assertThat(windlass.flows().get(id).state()).isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void waitsAgainForATimedOutSignalAfterAReplay() {
        String id = startAndDrain(Flow.of("f").addSignal("s", ofDays(3)).add("a", new Task("a"), after("s")));
        test.advance(ofDays(3).minusMillis(1));
        assertThat(describeStates(id)).isEqualTo("suspended: s=waiting a=pending");
        test.advance(ofMinutes(1));
        assertThat(describeStates(id)).isEqualTo("dead: s=dead a=skipped");

        windlass.dlq().replay(id);
        test.drain();
        windlass.jobs().signal(id, "s", JsonText.NULL);
        test.drain();

        assertThat(describeStates(id)).isEqualTo("succeeded: s=succeeded a=succeeded");
    }

    @Test
    void compensatesOnlySucceededNodesInReverseOrder() {
        failingTasks.add("c");

        String id = startAndDrain(Flow.of("f")
                .add("a", new Task("a"), NodeOptions.NONE.compensate(new Task("undo-a"), "inputs"))
                .add("b", new Task("b"), after("a").compensate(new Task("undo-b")))
                .add("c", new Task("c"), after("b").compensate(new Task("undo-c"))));

        assertThat(completedTasks).containsExactly("a", "b", "undo-b", "undo-a {a=a-result}");
        assertThatThrownBy(() -> windlass.dlq().replay(id)).isInstanceOf(ConflictException.class);

        completedTasks.clear();
        failingTasks.clear();
        windlass.dlq().restart(id);
        test.drain();
        assertThat(completedTasks).containsExactly("a", "b", "c");
    }

    @Test
    void cancelsTheJobsOfNestedFlows() {
        Flow inner = Flow.of("inner").add("later", new Task("later").with(o -> o.delay(ofHours(1))));
        String id = startAndDrain(Flow.of("outer").add("inner", inner).add("b", new Task("b"), after("inner")));

        windlass.jobs().cancel(id);
        test.advance(ofHours(2));

        assertThat(describeStates(id)).isEqualTo("cancelled: inner=cancelled b=skipped");
        assertThat(test.jobs("task")).singleElement().matches(job -> job.state() == JobState.CANCELLED);
    }

    @Test
    void holdsAnOpenBatchUntilItHasStartedAndIsClosed() {
        String id = startAndDrain(Flow.of("f")
                .addSignal("go", null)
                .addOpenBatch("batch", "task", after("go"))
                .add("last", new Task("last"), after("batch")));
        windlass.flows().addJobs(id, "batch", List.of(new Task("1")), "page-1");
        windlass.flows().addJobs(id, "batch", List.of(new Task("1")), "page-1");
        test.drain();
        assertThat(completedTasks).isEmpty();

        windlass.jobs().signal(id, "go", true);
        test.drain();
        windlass.flows().addJobs(id, "batch", List.of(new Task("2")));
        test.drain();
        assertThat(completedTasks).containsExactly("1", "2");

        windlass.flows().closeBatch(id, "batch");
        test.drain();
        assertThat(completedTasks).containsExactly("1", "2", "last");
        assertThat(windlass.flows().get(id).nodes().get("batch").counts()).isEqualTo(new ChildCounts(2, 2, 0, 0));
        assertThatThrownBy(() -> windlass.flows().addJobs(id, "batch", List.of(new Task("3"))))
                .isInstanceOf(ConflictException.class);
    }

    @Test
    void rejectsAJobOfAnotherQueueInAnOpenBatch() {
        String id = startAndDrain(Flow.of("f").addOpenBatch("batch", "task"));

        assertThatThrownBy(() -> windlass.flows().addJobs(id, "batch", List.of(NewJob.of("other", 1))))
                .isInstanceOf(InvalidInputException.class);
    }

    @Test
    void skipsTicksWhileAScheduledFlowIsUnfinished() {
        Flow flow = Flow.of("f").add("a", new Task("a").with(o -> o.delay(ofMinutes(90))));
        windlass.schedule(Schedule.every("hourly", ofHours(1), flow));

        test.advance(ofMinutes(190));

        assertThat(test.jobs("task"))
                .extracting(job -> String.valueOf(job.scheduledFor()))
                .containsExactly("2030-01-01T01:00Z", "2030-01-01T03:00Z");
    }

    @Test
    void endsAJobWhosePayloadIsNotAFlow() {
        String id = startAndDrain(NewJob.of(Flow.QUEUE, Map.of()));

        assertThat(windlass.jobs().get(id).error()).contains("nodes: is required");
    }
}
