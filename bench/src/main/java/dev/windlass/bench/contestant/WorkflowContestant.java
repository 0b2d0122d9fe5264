package dev.windlass.bench.contestant;

import dev.windlass.Windlass;
import dev.windlass.error.NotFoundException;
import dev.windlass.flow.Flow;
import dev.windlass.job.Job;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.queue.QueueInfo;
import dev.windlass.worker.Worker;
import java.time.Duration;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The {@code workflows} suite on Windlass, with default settings. {@code bench/peers/workflows.mjs} mirrors this class. */
public final class WorkflowContestant {
    private static final String BATCH_QUEUE = "batches";
    private static final String CHAIN_QUEUE = "chains";
    private static final String CHILD_QUEUE = "children";
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    record BatchSize(int childCount) {}

    private final Windlass windlass;

    private WorkflowContestant(String url) {
        windlass = Windlass.connect(url);
    }

    public static void main(String[] arguments) {
        ContestantProtocol.serveRequests(WorkflowRequest.class, new WorkflowContestant(arguments[0])::handleRequest);
    }

    private double handleRequest(WorkflowRequest request) throws InterruptedException {
        try (var _ = startParentWorker()) {
            return switch (request.operation()) {
                case RUN_CHILDREN -> runBatch(request.count(), false);
                case CREATE_AND_RUN_CHILDREN -> runBatch(request.count(), true);
                case RUN_DECLARED_CHAINS -> runChains(request.count(), Flow.QUEUE, WorkflowContestant::createChain);
                case RUN_CODED_CHAINS ->
                    runChains(request.count(), CHAIN_QUEUE, n -> NewJob.of(CHAIN_QUEUE, Welcome.of(n)));
            };
        }
    }

    private Worker startParentWorker() {
        return Worker.on(windlass)
                .handle(
                        BATCH_QUEUE,
                        BatchSize.class,
                        (job, attempt) -> attempt.spawnAll(
                                        "children",
                                        IntStream.range(0, job.childCount()).mapToObj(WorkflowContestant::createChild))
                                .join())
                .handle(CHAIN_QUEUE, Welcome.class, (job, attempt) -> {
                    for (int index = 0; index < 3; index++) {
                        attempt.spawn("child-" + index, createChild(index)).join();
                    }
                })
                .start();
    }

    private Worker startChildWorker() {
        return Worker.on(windlass)
                .handle(CHILD_QUEUE, Welcome.class, (job, attempt) -> {})
                .start();
    }

    private static NewJob createChild(int n) {
        return NewJob.of(CHILD_QUEUE, Welcome.of(n));
    }

    private static Flow createChain(int n) {
        return Flow.of("chain")
                .add("first", createChild(n))
                .add("second", createChild(n), Flow.after("first"))
                .add("third", createChild(n), Flow.after("second"))
                .add("fourth", createChild(n), Flow.after("third"));
    }

    private double runBatch(int childCount, boolean includeCreation) throws InterruptedException {
        long startNanos = System.nanoTime();
        String parentId = windlass.enqueue(NewJob.of(BATCH_QUEUE, new BatchSize(childCount)))
                .id();
        if (!includeCreation) {
            awaitCounts(BATCH_QUEUE, counts -> counts.suspended() == 1);
            awaitCounts(CHILD_QUEUE, counts -> counts.waiting() == childCount);
            startNanos = System.nanoTime();
        }
        try (var _ = startChildWorker()) {
            awaitSuccess(parentId);
            return ContestantProtocol.getSecondsSince(startNanos);
        }
    }

    private double runChains(int chainCount, String parentQueue, IntFunction<Job> createChain)
            throws InterruptedException {
        try (var _ = startChildWorker()) {
            // A worker starts the built-in handler only once the namespace has a flow.
            awaitSuccess(windlass.enqueue(createChain.apply(0)).id());
            long startNanos = System.nanoTime();
            Producers.callConcurrently(chainCount, n -> windlass.enqueueAsync(createChain.apply(n)));
            awaitCounts(
                    parentQueue,
                    counts -> counts.waiting() + counts.running() + counts.suspended() + counts.retrying() == 0);
            return ContestantProtocol.getSecondsSince(startNanos);
        }
    }

    private void awaitSuccess(String jobId) {
        var job = windlass.jobs().await(jobId, TIMEOUT);
        if (job.filter(finished -> finished.state() == JobState.SUCCEEDED).isEmpty()) {
            throw new IllegalStateException("expected job " + jobId + " to succeed, got " + job);
        }
    }

    private void awaitCounts(String queue, Predicate<QueueInfo.Counts> condition) throws InterruptedException {
        long deadlineNanos = System.nanoTime() + TIMEOUT.toNanos();
        while (true) {
            var counts = findCounts(queue);
            if (counts.filter(found -> found.dead() > 0).isPresent() || System.nanoTime() > deadlineNanos) {
                throw new IllegalStateException("queue " + queue + " has dead or stalled jobs: " + counts);
            }
            if (counts.filter(condition).isPresent()) {
                return;
            }
            Thread.sleep(10);
        }
    }

    private Optional<QueueInfo.Counts> findCounts(String queue) {
        try {
            return Optional.of(windlass.queues().get(queue).counts());
        } catch (NotFoundException _) {
            return Optional.empty();
        }
    }
}
