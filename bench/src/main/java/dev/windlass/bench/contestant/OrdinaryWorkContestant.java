package dev.windlass.bench.contestant;

import static java.util.Objects.requireNonNull;

import dev.windlass.Windlass;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import dev.windlass.worker.handler.Handler;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The "ordinary work" suite on Windlass, with default settings. {@code bench/peers/ordinary.mjs} mirrors this class. */
public final class OrdinaryWorkContestant {
    private static final int PRODUCER_COUNT = 64;
    private static final int GROUP_COUNT = 997;
    private static final String DESCRIPTION = "x".repeat(430);
    private static final List<String> STEP_NAMES = List.of("reserve", "charge", "notify");

    record Purchase(long orderId, String email, String description) {}

    record Receipt(long orderId, String status) {}

    private final ExecutorService producers = Executors.newFixedThreadPool(PRODUCER_COUNT);
    private final String url;
    private @Nullable Windlass client;
    private @Nullable Worker worker;
    private List<String> queueNames = List.of();
    private long nextSequence;
    private volatile CountDownLatch remainingJobs = new CountDownLatch(0);

    private OrdinaryWorkContestant(String url) {
        this.url = url;
    }

    public static void main(String[] arguments) {
        ContestantProtocol.serveRequests(Workload.class, new OrdinaryWorkContestant(arguments[0])::handleRequest);
    }

    private double handleRequest(Workload workload) throws Exception {
        switch (workload.operation()) {
            case START -> startWorker(workload);
            case RUN -> runJobs(workload);
            case STOP -> {
                requireNonNull(worker).close();
                requireNonNull(client).close();
            }
        }
        return 0;
    }

    private void startWorker(Workload workload) {
        List<String> stepNames = workload.kind() == Workload.Kind.STEPS ? STEP_NAMES : List.of();
        Handler<Purchase> handler = (job, attempt) -> {
            for (String stepName : stepNames) {
                attempt.step(stepName, String.class, () -> "done");
            }
            attempt.result(new Receipt(job.orderId(), "paid"));
            remainingJobs.countDown();
        };
        queueNames = IntStream.range(0, workload.queueCount())
                .mapToObj(index -> "orders-" + index)
                .toList();
        client = Windlass.connect(url);
        WorkerBuilder builder = Worker.on(client);
        queueNames.forEach(queueName -> builder.handle(queueName, Purchase.class, handler));
        worker = builder.start();
    }

    private void runJobs(Workload workload) throws InterruptedException, ExecutionException {
        remainingJobs = new CountDownLatch(workload.jobCount());
        if (workload.jobsPerSecond() > 0) {
            enqueueAtFixedRate(workload);
        } else {
            enqueueConcurrently(workload);
        }
        nextSequence += workload.jobCount();
        remainingJobs.await();
    }

    private void enqueueConcurrently(Workload workload) throws InterruptedException, ExecutionException {
        AtomicLong sequences = new AtomicLong(nextSequence);
        long endSequence = nextSequence + workload.jobCount();
        Callable<Object> producer = Executors.callable(() -> {
            for (long sequence; (sequence = sequences.getAndIncrement()) < endSequence; ) {
                enqueueJob(workload, sequence);
            }
        });
        for (Future<Object> result : producers.invokeAll(Collections.nCopies(PRODUCER_COUNT, producer))) {
            result.get();
        }
    }

    private void enqueueAtFixedRate(Workload workload) throws InterruptedException {
        long startNanos = System.nanoTime();
        for (int index = 0; index < workload.jobCount(); index++) {
            long dueNanos = startNanos + index * 1_000_000_000L / workload.jobsPerSecond();
            Thread.sleep(Duration.ofNanos(dueNanos - System.nanoTime()));
            enqueueJob(workload, nextSequence + index);
        }
    }

    private void enqueueJob(Workload workload, long sequence) {
        JobOptions options = JobOptions.NONE.idempotencyKey("order-" + sequence);
        if (workload.kind() == Workload.Kind.GROUPS) {
            options = options.group("tenant-" + sequence % GROUP_COUNT);
        }
        Purchase payload = new Purchase(sequence, "user" + sequence + "@example.com", DESCRIPTION);
        requireNonNull(client).enqueue(new NewJob(queueNames.get(workload.getQueueIndex(sequence)), payload, options));
    }
}
