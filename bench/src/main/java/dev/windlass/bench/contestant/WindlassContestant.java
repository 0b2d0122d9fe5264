package dev.windlass.bench.contestant;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.windlass.ClientOptions;
import dev.windlass.Windlass;
import dev.windlass.api.ApiOptions;
import dev.windlass.api.ApiServer;
import dev.windlass.bench.contestant.Request.Shape;
import dev.windlass.health.Health;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Backoff;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import dev.windlass.worker.handler.Handler;
import dev.windlass.worker.handler.HandlerOptions;
import dev.windlass.worker.handler.LoopHandler;
import dev.windlass.worker.http.Endpoint;
import dev.windlass.worker.http.HttpHandlers;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Windlass with its default settings, through its public API. {@code bench/peers/contestant.mjs} mirrors this class. */
public final class WindlassContestant {
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);
    private static final Backoff NO_BACKOFF = Backoff.of(Duration.ZERO);
    private static final String ENCRYPTION_KEYS = "bench:" + Base64.getEncoder().encodeToString(new byte[32]);
    private static final int MAX_BATCH_BYTES = 8 << 20;

    record Sized(String text) {
        /** The text is random, so that no store can compress it. */
        static Sized ofJsonBytes(int byteCount) {
            int length = Math.max(0, byteCount - "{\"text\":\"\"}".length());
            byte[] bytes = new byte[length];
            new Random(1).nextBytes(bytes);
            return new Sized(Base64.getEncoder().encodeToString(bytes).substring(0, length));
        }
    }

    record Due(long nanos) {}

    private final String url;
    private final Windlass windlass;

    private WindlassContestant(String url, UnaryOperator<ClientOptions> options) {
        this.url = url;
        this.windlass = Windlass.connect(url, options);
    }

    public static void main(String[] arguments) {
        var plain = new WindlassContestant(arguments[0], options -> options);
        var encrypting = new WindlassContestant(arguments[0], options -> options.encryptionKeys(ENCRYPTION_KEYS));
        ContestantProtocol.serveRequests(
                Request.class,
                request -> (request.shape() == Shape.ENCRYPTED ? encrypting : plain).handleRequest(request));
    }

    private double handleRequest(Request request) throws InterruptedException {
        return switch (request.operation()) {
            case ENQUEUE_BULK -> enqueueInBulk(request);
            case ENQUEUE_SINGLY -> enqueueSingly(request);
            case RUN -> runJobs(request, () -> {});
            case RUN_COLD -> runCold(request);
            case ENQUEUE_AND_RUN -> runJobs(request, () -> enqueueSingly(request));
            case MEASURE_LATENESS -> measureLateness(request);
            case SERVE -> startApi();
        };
    }

    private int startApi() {
        var metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        return ApiServer.start(windlass, new ApiOptions("127.0.0.1", 0, "", List.of(), () -> Health.GOOD, metrics))
                .port();
    }

    private static String getQueueName(int index) {
        return index == 0 ? "bench" : "bench-" + index;
    }

    private static NewJob createJob(Request request, int n, Object payload) {
        JobOptions options = switch (request.shape()) {
            case DELAYED -> JobOptions.NONE.delay(ofMillis(100));
            case GROUPS -> JobOptions.NONE.group("tenant-" + n % 10_000);
            case PRIORITIES -> JobOptions.NONE.priority(n * 7 % 11 - 5);
            case KEYS -> JobOptions.NONE.idempotencyKey(Ids.next());
            case PLAIN, RETRIED, UNPACED, ENCRYPTED -> JobOptions.NONE;
        };
        return new NewJob(getQueueName(n % request.variation().queueCount()), payload, options);
    }

    private double enqueueInBulk(Request request) {
        int payloadBytes = request.variation().payloadBytes();
        Sized sized = Sized.ofJsonBytes(payloadBytes);
        Producers.enqueueInBatches(
                request.jobCount(),
                Math.min(Producers.BATCH_SIZE, MAX_BATCH_BYTES / Math.max(payloadBytes, 1)),
                n -> createJob(request, n, payloadBytes == 0 ? Welcome.of(n) : sized),
                windlass::enqueueAll);
        return 0;
    }

    private double enqueueSingly(Request request) {
        Producers.callConcurrently(
                request.jobCount(), n -> windlass.enqueueAsync(createJob(request, n, Welcome.of(n))));
        return 0;
    }

    private double runJobs(Request request, Runnable producer) throws InterruptedException {
        long startNanos = System.nanoTime();
        CountDownLatch remainingJobs = new CountDownLatch(request.jobCount());
        List<Windlass> clients = IntStream.range(0, request.variation().workerCount())
                .mapToObj(index -> index == 0 ? windlass : Windlass.connect(url))
                .toList();
        List<Worker> workers = clients.stream()
                .map(client -> startWorker(client, request, remainingJobs))
                .toList();
        producer.run();
        remainingJobs.await();
        double seconds = ContestantProtocol.getSecondsSince(startNanos);
        workers.stream()
                .map(worker -> CompletableFuture.runAsync(worker::close, task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        clients.stream().skip(1).forEach(Windlass::close);
        return seconds;
    }

    private double runCold(Request request) throws InterruptedException {
        // Connects before the timed part, as the Node contestants do.
        windlass.queues().get(getQueueName(0));
        long startNanos = System.nanoTime();
        CountDownLatch remainingJobs = new CountDownLatch(request.jobCount());
        try (var _ = startWorker(windlass, request, remainingJobs)) {
            long elapsedMillis = (System.nanoTime() - startNanos) / 1_000_000;
            boolean drained = remainingJobs.await(Request.COLD_RUN_MILLIS - elapsedMillis, MILLISECONDS);
            long runCount = request.jobCount() - (drained ? 0 : remainingJobs.getCount());
            return runCount / ContestantProtocol.getSecondsSince(startNanos);
        }
    }

    private static Worker startWorker(Windlass client, Request request, CountDownLatch remainingJobs) {
        Request.Variation variation = request.variation();
        boolean failsFirstAttempt = request.shape() == Shape.RETRIED;
        UnaryOperator<HandlerOptions> options = defaults -> defaults.concurrency(request.concurrency())
                .settings(settings -> failsFirstAttempt ? settings.backoff(NO_BACKOFF) : settings);
        Class<?> payloadType = variation.payloadBytes() == 0 ? Welcome.class : Sized.class;
        WorkerBuilder worker = Worker.on(client);
        for (int index = 0; index < variation.queueCount(); index++) {
            String queue = getQueueName(index);
            if (request.url() != null) {
                LoopHandler<JsonText> post = HttpHolder.HANDLERS.postingTo(Endpoint.of(request.url()));
                worker.handleOnLoop(
                        queue,
                        JsonText.class,
                        (job, attempt) -> post.handle(job, attempt).thenRun(remainingJobs::countDown),
                        options);
            } else if (variation.onLoop()) {
                worker.handleOnLoop(
                        queue,
                        payloadType,
                        (job, attempt) -> {
                            remainingJobs.countDown();
                            return DONE;
                        },
                        options);
            } else {
                worker.handle(
                        queue,
                        payloadType,
                        (job, attempt) -> {
                            if (failsFirstAttempt && attempt.number() == 1) {
                                throw new IllegalStateException("the first attempt fails");
                            }
                            if (variation.handlerMillis() > 0) {
                                Thread.sleep(variation.handlerMillis());
                            }
                            remainingJobs.countDown();
                        },
                        options);
            }
        }
        return worker.start();
    }

    private double measureLateness(Request request) throws InterruptedException {
        Queue<Long> sampleNanos = new ConcurrentLinkedQueue<>();
        CountDownLatch remainingJobs = new CountDownLatch(request.jobCount());
        Duration delay = ofMillis(request.delayMillis());
        Handler<Due> handler = (job, attempt) -> {
            sampleNanos.add(System.nanoTime() - job.nanos());
            remainingJobs.countDown();
        };
        try (var _ = Worker.on(windlass).handle("bench", Due.class, handler).start()) {
            Thread.sleep(300);
            for (int index = 0; index < request.jobCount(); index++) {
                windlass.enqueue(
                        NewJob.of("bench", new Due(System.nanoTime() + delay.toNanos())),
                        options -> options.delay(delay));
                Thread.sleep(request.shape() == Shape.UNPACED ? 0 : 5);
            }
            remainingJobs.await();
        }
        return sampleNanos.stream().sorted().toList().get(request.jobCount() * 99 / 100) / 1e6;
    }

    /** Initialized on first use, so that a cold run does not start with Netty already loaded. */
    private static final class HttpHolder {
        static final HttpHandlers HANDLERS = new HttpHandlers();
    }
}
