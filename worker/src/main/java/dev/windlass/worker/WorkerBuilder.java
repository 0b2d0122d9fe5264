package dev.windlass.worker;

import dev.windlass.Windlass;
import dev.windlass.error.InvalidInputException;
import dev.windlass.event.Subscription;
import dev.windlass.flow.Flow;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.ShutdownHooks;
import dev.windlass.job.Job;
import dev.windlass.job.JobKind;
import dev.windlass.job.JobQueue;
import dev.windlass.json.JsonText;
import dev.windlass.spi.DeclarationSync;
import dev.windlass.worker.handler.AttemptListener;
import dev.windlass.worker.handler.Handler;
import dev.windlass.worker.handler.HandlerOptions;
import dev.windlass.worker.handler.LoopHandler;
import dev.windlass.worker.handler.Middleware;
import dev.windlass.worker.internal.consume.WorkerConfig;
import dev.windlass.worker.internal.execute.AttemptLog;
import dev.windlass.worker.internal.execute.HandlerRegistration;
import dev.windlass.worker.internal.execute.TracedAttempts;
import dev.windlass.worker.internal.runtime.WorkerDeclarations;
import dev.windlass.worker.internal.runtime.WorkerRuntime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Says what a worker runs, and how. A queue has one handler. */
public final class WorkerBuilder {
    static final Duration DEFAULT_LEASE = Duration.ofSeconds(15);

    private final Windlass windlass;
    private final Map<String, HandlerRegistration<?>> registrations = new LinkedHashMap<>();
    private final Map<String, List<String>> subscriptions = new LinkedHashMap<>();
    private final List<Middleware> middleware = new ArrayList<>();
    private final List<AttemptListener> listeners = new ArrayList<>(List.of(new AttemptLog()));
    private Duration lease = DEFAULT_LEASE;
    private Duration shutdownGrace = Duration.ofSeconds(25);
    private int maxConcurrency = 10_000;
    private long maxHeapBytes = Runtime.getRuntime().maxMemory();
    private @Nullable String owner;

    WorkerBuilder(Windlass windlass) {
        this.windlass = windlass;
        Optional.ofNullable(windlass.runtime().tracing())
                .map(TracedAttempts::new)
                .ifPresent(middleware::add);
    }

    /** Runs the jobs of the type's {@link JobQueue} with a blocking handler. */
    public <J extends Job> WorkerBuilder handle(Class<J> type, Handler<J> handler) {
        return handle(type, handler, options -> options);
    }

    public <J extends Job> WorkerBuilder handle(
            Class<J> type, Handler<J> handler, UnaryOperator<HandlerOptions> options) {
        return handle(JobKind.of(type).queue(), type, handler, options);
    }

    /** Runs a queue's jobs, with their payloads read as any type. {@link JsonText} gives them byte for byte. */
    public <T> WorkerBuilder handle(String queue, Class<T> type, Handler<T> handler) {
        return handle(queue, type, handler, options -> options);
    }

    public <T> WorkerBuilder handle(
            String queue, Class<T> type, Handler<T> handler, UnaryOperator<HandlerOptions> options) {
        return addRegistration(
                HandlerRegistration.ofBlocking(queue, type, handler, options.apply(HandlerOptions.DEFAULT)));
    }

    /** Runs the jobs of the type's {@link JobQueue} on the event loop. */
    public <J extends Job> WorkerBuilder handleOnLoop(Class<J> type, LoopHandler<J> handler) {
        return handleOnLoop(type, handler, options -> options);
    }

    public <J extends Job> WorkerBuilder handleOnLoop(
            Class<J> type, LoopHandler<J> handler, UnaryOperator<HandlerOptions> options) {
        return handleOnLoop(JobKind.of(type).queue(), type, handler, options);
    }

    /** Runs a queue's jobs on the event loop, with their payloads read as any type. */
    public <T> WorkerBuilder handleOnLoop(String queue, Class<T> type, LoopHandler<T> handler) {
        return handleOnLoop(queue, type, handler, options -> options);
    }

    public <T> WorkerBuilder handleOnLoop(
            String queue, Class<T> type, LoopHandler<T> handler, UnaryOperator<HandlerOptions> options) {
        return addRegistration(HandlerRegistration.ofLoop(queue, type, handler, options.apply(HandlerOptions.DEFAULT)));
    }

    /** Declares at start-up that events of the type go to these queues. */
    public WorkerBuilder subscribe(String eventType, String... queues) {
        subscriptions
                .computeIfAbsent(Subscription.checkType(eventType), type -> new ArrayList<>())
                .addAll(List.of(queues));
        return this;
    }

    /** Wraps every handler. The first that is added is the outermost. */
    public WorkerBuilder use(Middleware wrapper) {
        middleware.add(wrapper);
        return this;
    }

    public WorkerBuilder listen(AttemptListener listener) {
        listeners.add(listener);
        return this;
    }

    /** How long a worker that has stopped responding keeps its jobs; 15 seconds by default. It does not bound how long a job may run. */
    public WorkerBuilder lease(Duration length) {
        lease = checkLease(length);
        return this;
    }

    /** Returns the length if {@link #lease} would take it. */
    public static Duration checkLease(Duration length) {
        if (Durations.check("lease", length).compareTo(Duration.ofSeconds(1)) < 0) {
            throw new InvalidInputException("lease", "expected at least 1s, got " + Durations.format(length));
        }
        return length;
    }

    /** How long stopping may take; 25 seconds by default. */
    public WorkerBuilder shutdownGrace(Duration grace) {
        shutdownGrace = Durations.positive("shutdownGrace", grace);
        return this;
    }

    /** How many blocking handlers run at once over all queues; 10,000 by default. */
    public WorkerBuilder maxConcurrency(int handlers) {
        maxConcurrency = Validation.positive("maxConcurrency", handlers);
        return this;
    }

    /** Shrinks the budgets for job records. */
    WorkerBuilder maxHeapBytes(long bytes) {
        maxHeapBytes = bytes;
        return this;
    }

    /** Names whose declarations these are. */
    public WorkerBuilder owner(@Nullable String name) {
        owner = name;
        return this;
    }

    /** The queues that have a handler so far. */
    public Set<String> queues() {
        return Set.copyOf(registrations.keySet());
    }

    /** Changes how a queue that already has a handler is run, as a deployment's own file may. */
    public WorkerBuilder configure(String queue, UnaryOperator<HandlerOptions> change) {
        HandlerRegistration<?> registration = getRegistration(queue);
        registrations.put(queue, registration.withOptions(change.apply(registration.options())));
        return this;
    }

    /** Drops the handlers of all queues but these, each of which must have one. */
    public WorkerBuilder only(Collection<String> queues) {
        queues.forEach(this::getRegistration);
        registrations.keySet().retainAll(queues);
        return this;
    }

    /** Starts the worker and returns. Close it before the client. */
    public Worker start() {
        return new Worker(
                WorkerRuntime.start(windlass, createConfig()),
                registrations.containsKey(Flow.QUEUE) ? null : new FlowWorker(windlass, lease));
    }

    /** Stores the queue settings and subscriptions, as {@link #start} does, for a worker that starts later. */
    public DeclarationSync declare() {
        return new WorkerDeclarations(windlass, createConfig()).startSync();
    }

    private WorkerConfig createConfig() {
        if (registrations.isEmpty()) {
            throw new InvalidInputException("", "the worker has no handler; give it at least one");
        }
        List<Subscription> declared = subscriptions.entrySet().stream()
                .map(entry -> new Subscription(entry.getKey(), entry.getValue(), owner))
                .toList();
        return new WorkerConfig(
                List.copyOf(registrations.values()),
                declared,
                List.copyOf(middleware),
                List.copyOf(listeners),
                lease,
                shutdownGrace,
                maxConcurrency,
                maxHeapBytes,
                owner);
    }

    /** Runs the worker until the JVM is told to stop, as by SIGTERM, and then drains it. */
    public void run() {
        ShutdownHooks.untilShutdown("windlass-drain", this::start, Worker::close)
                .awaitClosed();
    }

    private HandlerRegistration<?> getRegistration(String queue) {
        HandlerRegistration<?> registration = registrations.get(queue);
        if (registration == null) {
            throw new InvalidInputException(
                    "queues", Strings.quote(queue) + " has no handler; " + Strings.hint(queue, registrations.keySet()));
        }
        return registration;
    }

    private WorkerBuilder addRegistration(HandlerRegistration<?> registration) {
        windlass.runtime().codec().checkType("payload", registration.type());
        if (registrations.putIfAbsent(registration.queue(), registration) != null) {
            throw new InvalidInputException(
                    "queue", "\"" + registration.queue() + "\" has two handlers; a queue has one");
        }
        return this;
    }
}
