package dev.windlass.testkit;

import dev.windlass.ClientOptions;
import dev.windlass.Windlass;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.Job;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobKind;
import dev.windlass.localredis.SharedRedis;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A JUnit extension with a namespace of its own in a real Redis, a scheduler, and a clock that only the test moves. In a
 * {@code @RegisterExtension} field it lasts for one test, and in a static one for the class.
 */
public final class TestWindlass implements BeforeAllCallback, AfterEachCallback, AutoCloseable {
    private final TestClock clock;
    private final Windlass client;
    private final TimeDriver timeDriver;
    private final AtomicBoolean closed = new AtomicBoolean();
    private boolean lastsForTheClass;

    /** Starts at midnight UTC on 1 January 2030, a Tuesday. */
    public TestWindlass() {
        this(Instant.parse("2030-01-01T00:00:00Z"));
    }

    public TestWindlass(Instant start) {
        this(start, options -> options);
    }

    public TestWindlass(Instant start, UnaryOperator<ClientOptions> options) {
        clock = new TestClock(
                Instant.ofEpochMilli(Durations.checkTime("start", start).toEpochMilli()));
        client = Windlass.connect(
                SharedRedis.getUrl(),
                defaults -> options.apply(defaults.timeout(Duration.ofSeconds(30)))
                        .namespace("test-" + Ids.next())
                        .clock(clock));
        timeDriver = new TimeDriver(client, clock);
    }

    /** The client to give to the code under test. */
    public Windlass client() {
        return client;
    }

    /** The test's time, for code that has a clock of its own. */
    public Clock clock() {
        return clock;
    }

    /** Starts a worker with the handlers that {@code setup} adds, and closes it after the test. */
    public Worker startWorker(Consumer<WorkerBuilder> setup) {
        return timeDriver.startWorker(setup);
    }

    /** Returns once every job that can run now has run, and every job that those have enqueued. */
    public void drain() {
        advance(Duration.ZERO);
    }

    /** Lets time pass. Each delay, retry and tick on the way runs at its own time, and ends before the clock moves on. */
    public void advance(Duration time) {
        timeDriver.runUntil(after(time));
    }

    /** Moves the clock in one step and waits for nothing, as if the scheduler had been down. Jobs may be running. */
    public void jump(Duration time) {
        timeDriver.jumpTo(after(time));
    }

    /** Every job of a queue, in any state, in the order in which they were enqueued. */
    public List<JobInfo> jobs(String queue) {
        if (!client.queues().names().contains(Validation.name("queue", queue))) {
            return List.of();
        }
        // A job that moves during the listing may be seen twice. The ids that one process makes are in order.
        Map<String, JobInfo> byId = new TreeMap<>();
        client.jobs().stream(JobFilter.ANY.queue(queue)).forEach(job -> byId.put(job.id(), job));
        return byId.values().stream()
                .sorted(Comparator.comparing(JobInfo::createdAt))
                .toList();
    }

    /** The payloads of {@link #jobs} that are of this type, as its handler would get them. */
    public <J extends Job> List<J> enqueued(Class<J> type) {
        JobKind kind = JobKind.of(type);
        return jobs(kind.queue()).stream()
                .filter(job -> kind.name() == null || kind.name().equals(nameOf(job)))
                .map(job -> client.runtime().codec().decodePayload(job.payload(), type, job.eventType()))
                .toList();
    }

    private static @Nullable String nameOf(JobInfo job) {
        return Json.tree(job.payload().bytes()).path("@type").asString(job.eventType());
    }

    private Instant after(Duration time) {
        return clock.instant().plus(Durations.check("time", time));
    }

    /** JUnit closes a class's store after all its extensions, so an application that one of them runs stops first. */
    @Override
    public void beforeAll(ExtensionContext context) {
        if (!lastsForTheClass) {
            lastsForTheClass = true;
            context.getStore(ExtensionContext.Namespace.GLOBAL).put(this, new Closer());
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (!lastsForTheClass) {
            close();
        }
    }

    @SuppressWarnings("deprecation") // Before 5.13, JUnit closes only a CloseableResource.
    private final class Closer implements AutoCloseable, ExtensionContext.Store.CloseableResource {
        @Override
        public void close() {
            TestWindlass.this.close();
        }
    }

    /** Stops the workers and closes the client. JUnit calls it for a registered extension, and a second call does nothing. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            timeDriver.close();
            client.close();
        }
    }
}
