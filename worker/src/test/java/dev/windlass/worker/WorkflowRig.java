package dev.windlass.worker;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.Job;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobQueue;
import dev.windlass.job.JobState;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.handler.Handler;
import dev.windlass.workflow.WorkflowInfo;
import java.util.Locale;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the workflow tests share: a parent queue, and a child queue whose handler fails or blocks as its payload says. */
abstract class WorkflowRig extends Rig {
    /** A child. It gives up while its name is in {@link #brokenTasks}, and blocks if its name starts with "blocked". */
    @JobQueue("task")
    record Task(String name) implements Job {}

    final Set<String> brokenTasks = ConcurrentHashMap.newKeySet();

    /** The names of the tasks whose handlers have returned, in order. */
    final Queue<String> completedTasks = new ConcurrentLinkedQueue<>();

    final AtomicInteger parentRunCount = new AtomicInteger();

    void handleTask(Task task, Attempt attempt) throws InterruptedException {
        if (brokenTasks.contains(task.name())) {
            throw attempt.giveUp("the task is broken");
        }
        if (task.name().startsWith("blocked")) {
            hang();
        }
        completedTasks.add(task.name());
        attempt.result(task.name().toUpperCase(Locale.ROOT));
    }

    /** Starts a worker for parents and tasks, and returns the id of one new parent. */
    String startParent(Handler<Mail> handler) {
        start(createParentWorker(handler).handle(Task.class, this::handleTask));
        return enqueue();
    }

    WorkerBuilder createParentWorker(Handler<Mail> handler) {
        return Worker.on(windlass).handle(Mail.class, (mail, attempt) -> {
            parentRunCount.incrementAndGet();
            handler.handle(mail, attempt);
        });
    }

    static Stream<Task> createTasks(int count) {
        return IntStream.range(0, count).mapToObj(index -> new Task("t" + index));
    }

    JobInfo awaitState(String id, JobState state) {
        return awaitWithTimeout().until(() -> job(id), job -> job.state() == state);
    }

    WorkflowInfo awaitWorkflow(String id, Predicate<WorkflowInfo> condition) {
        return awaitWithTimeout().until(() -> windlass.workflows().get(id), condition);
    }

    String awaitChildId(String parentId, String name) {
        WorkflowInfo workflow =
                awaitWorkflow(parentId, info -> info.findChildren(name).isPresent());
        windlass.runtime().flushOutboxes();
        return requireNonNull(workflow.findChildren(name).orElseThrow().childId());
    }

    String awaitResult(String id) {
        JobInfo job = ended(id);
        assertThat(job.state())
                .as("the state of a job with error %s", job.error())
                .isEqualTo(JobState.SUCCEEDED);
        return String.valueOf(job.result());
    }
}
