package dev.windlass.topology;

import static dev.windlass.topology.Rig.patiently;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.error.StorageException;
import dev.windlass.health.Health;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.queue.QueueInfo;
import dev.windlass.schedule.Missed;
import dev.windlass.schedule.Overlap;
import dev.windlass.schedule.Schedule;
import dev.windlass.scheduler.Scheduler;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A producer, a worker and a scheduler under steady load, each with a client of its own, and what became of their jobs. */
final class Traffic implements AutoCloseable {
    /** The last has no worker, so its jobs must be found in Redis: running on a doomed primary does not count. */
    static final List<String> QUEUES = List.of("a", "b", "c", "kept");

    private static final Duration TICK = ofMillis(200);
    private static final int IDLE_QUEUES = 60;

    private final Windlass producer;
    private final Windlass observer;
    private final Worker worker;
    private final Scheduler scheduler;
    private final ScheduledExecutorService pacer = Executors.newSingleThreadScheduledExecutor();
    private final Map<String, Set<String>> accepted = new ConcurrentHashMap<>();
    private final Set<String> ran = ConcurrentHashMap.newKeySet();
    private final NavigableSet<Instant> ticks = new ConcurrentSkipListSet<>();
    private final Set<String> wrongFailures = ConcurrentHashMap.newKeySet();
    private final AtomicInteger unanswered = new AtomicInteger();
    private final AtomicInteger sent = new AtomicInteger();

    private Traffic(Namespace namespace, String url) {
        producer = namespace.connect(url, o -> o.timeout(ofSeconds(4)));
        observer = namespace.connect(url, o -> o);
        observer.schedule(Schedule.every("tick", TICK, NewJob.of("ticks", 0))
                .missed(Missed.ALL)
                .overlap(Overlap.ALLOW));
        WorkerBuilder builder = Worker.on(namespace.connect(url, o -> o.timeout(ofSeconds(4))))
                .lease(ofSeconds(5))
                .handle(
                        "ticks",
                        Integer.class,
                        (job, attempt) ->
                                ticks.add(attempt.scheduledFor().orElseThrow().toInstant()));
        Stream.concat(QUEUES.stream().limit(3), IntStream.range(0, IDLE_QUEUES).mapToObj(n -> "idle-" + n))
                .forEach(queue -> builder.handle(queue, Integer.class, (job, attempt) -> ran.add(attempt.jobId())));
        worker = namespace.closeLater(builder.start());
        scheduler = namespace.closeLater(Scheduler.on(namespace.connect(url, o -> o.timeout(ofSeconds(4))))
                .start());
        QUEUES.forEach(queue -> accepted.put(queue, ConcurrentHashMap.newKeySet()));
        pacer.scheduleWithFixedDelay(() -> QUEUES.forEach(this::enqueue), 0, 20, TimeUnit.MILLISECONDS);
    }

    static Traffic start(Namespace namespace, String url) {
        Traffic traffic = namespace.closeLater(new Traffic(namespace, url));
        traffic.awaitProgress();
        return traffic;
    }

    private void enqueue(String queue) {
        unanswered.incrementAndGet();
        producer.enqueueAsync(NewJob.of(queue, sent.incrementAndGet())).whenComplete((job, error) -> {
            if (error == null) {
                accepted.get(queue).add(job.id());
            } else if (!(Futures.cause(error) instanceof StorageException trouble) || trouble.permanent()) {
                wrongFailures.add(error.toString());
            }
            unanswered.decrementAndGet();
        });
    }

    /** Waits until every queue takes new jobs, the worker runs them, and the schedule fires. */
    void awaitProgress() {
        int ticked = ticks.size();
        int run = ran.size();
        for (Set<String> ids : accepted.values()) {
            int before = ids.size();
            patiently().until(() -> ids.size() > before + 3);
        }
        patiently().until(() -> ran.size() > run + 10 && ticks.size() > ticked + 1);
    }

    /** Checks that work goes on, then stops the load and checks that nothing was lost or stored twice. */
    void verify() throws InterruptedException {
        awaitProgress();
        pacer.shutdown();
        assertThat(pacer.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        patiently().until(() -> unanswered.get() == 0);
        assertThat(wrongFailures).isEmpty();
        patiently().until(() -> producer.health(), Health.GOOD::equals);
        patiently().until(() -> worker.health().and(scheduler.health()), Health.GOOD::equals);

        List<JobInfo> kept = observer.jobs().stream(JobFilter.ANY.queue("kept").state(JobState.WAITING))
                .toList();
        Set<String> keptIds = kept.stream().map(JobInfo::id).collect(toSet());
        assertThat(accepted.get("kept").stream().filter(id -> !keptIds.contains(id)))
                .as("accepted and lost")
                .isEmpty();
        assertThat(kept.stream().map(job -> job.payload().toString())).doesNotHaveDuplicates();
        for (String queue : QUEUES.subList(0, 3)) {
            patiently().until(() -> observer.queues().get(queue).counts(), new QueueInfo.Counts(0, 0, 0, 0, 0)::equals);
            assertThat(ran).containsAll(accepted.get(queue));
        }
        verifyTicks();
        verifyWakeUps();
    }

    private void verifyTicks() {
        observer.schedules().pause("tick");
        long fired = observer.queues().get("ticks").totals().enqueued();
        patiently().until(ticks::size, size -> size == fired);
        assertThat(Duration.between(ticks.first(), ticks.last())).isEqualTo(TICK.multipliedBy(fired - 1));
    }

    /** The worker's slow poll would take 25 seconds to reach all these queues. */
    private void verifyWakeUps() {
        List<String> ids = IntStream.range(0, IDLE_QUEUES / 10)
                .mapToObj(n -> observer.enqueue(NewJob.of("idle-" + 10 * n, 0)).id())
                .toList();
        patiently().atMost(ofSeconds(20)).until(() -> ran.containsAll(ids));
    }

    @Override
    public void close() {
        pacer.shutdownNow();
    }
}
