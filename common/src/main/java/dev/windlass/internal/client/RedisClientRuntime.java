package dev.windlass.internal.client;

import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.attempt.RedisWorkerStore;
import dev.windlass.internal.store.job.DeduplicatingEnqueuer;
import dev.windlass.internal.store.job.Enqueuer;
import dev.windlass.internal.store.namespace.MarkerStore;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.store.namespace.SubscriptionStore;
import dev.windlass.internal.store.pull.RedisPullStore;
import dev.windlass.internal.store.queue.QueueAttributeStore;
import dev.windlass.internal.store.workflow.RunLogStore;
import dev.windlass.internal.store.workflow.WorkflowStores;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Job;
import dev.windlass.job.JobOptions;
import dev.windlass.spi.ClientRuntime;
import dev.windlass.spi.JobForwarder;
import dev.windlass.spi.Markers;
import dev.windlass.spi.QueueAttributes;
import dev.windlass.spi.RunLogSource;
import dev.windlass.spi.pull.PullStore;
import dev.windlass.spi.scheduler.SchedulerStore;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.JobId;
import dev.windlass.spi.worker.WorkerStore;
import dev.windlass.spi.workflow.WorkflowStore;
import dev.windlass.trace.Tracing;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The connection and the stateful components of one client. */
public final class RedisClientRuntime implements ClientRuntime {
    private final ScriptExecutor redis;
    private final PayloadCodec codec;
    private final Enqueuer enqueuer;
    private final Publisher publisher;
    private final JobCompletionWatcher completionWatcher;
    private final ScheduleClient scheduleClient;
    private final WorkflowStores workflowStores;
    private final @Nullable Tracing tracing;
    private @Nullable PullStore pullStore;

    public RedisClientRuntime(ScriptExecutor redis, PayloadCodec codec, @Nullable Tracing tracing) {
        this.redis = redis;
        this.codec = codec;
        this.tracing = tracing;
        enqueuer = new Enqueuer(redis, codec);
        publisher = new Publisher(new SubscriptionStore(redis), enqueuer, codec);
        completionWatcher = new JobCompletionWatcher(redis);
        workflowStores = new WorkflowStores(redis, codec, tracing);
        scheduleClient = new ScheduleClient(redis, codec);
    }

    /** For the classes of this module that implement a part of the SPI, and are given its entry point. */
    public static RedisClientRuntime of(ClientRuntime runtime) {
        return (RedisClientRuntime) runtime;
    }

    public ScriptExecutor redis() {
        return redis;
    }

    public Enqueuer enqueuer() {
        return enqueuer;
    }

    public ScheduleClient scheduleClient() {
        return scheduleClient;
    }

    public WorkflowStores workflowStores() {
        return workflowStores;
    }

    public Publisher publisher() {
        return publisher;
    }

    public JobCompletionWatcher completionWatcher() {
        return completionWatcher;
    }

    @Override
    public String namespace() {
        return redis.options().namespace();
    }

    @Override
    public String redisAddress() {
        return redis.address();
    }

    @Override
    public Duration timeout() {
        return redis.options().timeout();
    }

    @Override
    public Instant now() {
        return redis.now();
    }

    @Override
    public Instant fetchNow() {
        return new QueueRegistry(redis).now();
    }

    @Override
    public Executor callbackExecutor() {
        return redis.callbacks();
    }

    @Override
    public PayloadCodec codec() {
        return codec;
    }

    @Override
    public ValueCipher cipher() {
        return redis.cipher();
    }

    @Override
    public @Nullable Tracing tracing() {
        return tracing;
    }

    @Override
    public String getQueueOfJob(String jobId) {
        return JobId.parse(jobId).queue();
    }

    @Override
    public void validateJob(Job job) {
        enqueuer.prepare(job);
    }

    @Override
    public CompletableFuture<Enqueued> tryEnqueue(Job job) {
        return enqueuer.enqueue(enqueuer.prepare(job), Enqueuer.WhenFull.REFUSE);
    }

    @Override
    public CompletableFuture<List<Enqueued>> tryEnqueueAll(Collection<? extends Job> jobs) {
        return enqueuer.enqueueAll(enqueuer.prepare(jobs), Enqueuer.WhenFull.REFUSE);
    }

    @Override
    public CompletableFuture<Enqueued> tryEnqueueDelivery(Job job, Duration dedupWindow) {
        return enqueuer.enqueue(enqueuer.prepare(job).asDelivery(dedupWindow), Enqueuer.WhenFull.REFUSE);
    }

    @Override
    public CompletableFuture<List<Enqueued>> tryPublish(
            String type, Object payload, JobOptions options, Predicate<String> queueFilter) {
        return publisher.publish(type, payload, options, queueFilter);
    }

    @Override
    public CompletableFuture<List<Enqueued>> enqueueAll(Collection<? extends Job> jobs) {
        return enqueuer.enqueueAll(enqueuer.prepare(jobs), Enqueuer.WhenFull.WAIT);
    }

    @Override
    public WorkerStore createWorkerStore() {
        return new RedisWorkerStore(redis);
    }

    @Override
    public synchronized PullStore pullStore() {
        if (pullStore == null) {
            pullStore = new RedisPullStore(redis);
        }
        return pullStore;
    }

    @Override
    public WorkflowStore openWorkflowStore(ClaimedJob job, BooleanSupplier stopped) {
        return workflowStores.openAttemptStore(job, stopped);
    }

    @Override
    public boolean flushOutboxes() {
        return workflowStores.flushOutboxes();
    }

    @Override
    public JobForwarder forwarder() {
        return new RedisJobForwarder(new DeduplicatingEnqueuer(redis, enqueuer), codec, redis.cipher());
    }

    @Override
    public SchedulerStore createSchedulerStore() {
        return scheduleClient.createSchedulerStore();
    }

    @Override
    public RunLogSource createRunLogSource() {
        return new RunLogStore(redis);
    }

    @Override
    public Markers markers() {
        return new MarkerStore(redis);
    }

    @Override
    public QueueAttributes queueAttributes() {
        return new QueueAttributeStore(redis);
    }
}
