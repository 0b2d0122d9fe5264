package dev.windlass;

import static java.util.Objects.requireNonNullElseGet;

import dev.windlass.audit.Audit;
import dev.windlass.check.Checkup;
import dev.windlass.cron.Cron;
import dev.windlass.dlq.DeadLetters;
import dev.windlass.encryption.EncryptionKeys;
import dev.windlass.error.ConflictException;
import dev.windlass.error.NotFoundException;
import dev.windlass.error.PartialBatchException;
import dev.windlass.error.StorageException;
import dev.windlass.error.WindlassException;
import dev.windlass.event.Subscriptions;
import dev.windlass.flow.Flows;
import dev.windlass.health.Health;
import dev.windlass.internal.client.RedisAudit;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.client.RedisFlows;
import dev.windlass.internal.client.RedisGroups;
import dev.windlass.internal.client.RedisQueues;
import dev.windlass.internal.client.RedisSeries;
import dev.windlass.internal.client.RedisSubscriptions;
import dev.windlass.internal.client.TracingProducer;
import dev.windlass.internal.client.job.RedisDeadLetters;
import dev.windlass.internal.client.job.RedisJobs;
import dev.windlass.internal.client.job.RedisWorkflows;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.DurableWriteProbe;
import dev.windlass.internal.redis.RedisOptions;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.redis.ServerInfo;
import dev.windlass.internal.store.job.Enqueuer;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.store.namespace.SubscriptionStore;
import dev.windlass.internal.store.namespace.WorkerRegistry;
import dev.windlass.internal.store.queue.SeriesStore;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Job;
import dev.windlass.job.JobOptions;
import dev.windlass.job.Jobs;
import dev.windlass.queue.Groups;
import dev.windlass.queue.Queues;
import dev.windlass.queue.Workers;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.Schedules;
import dev.windlass.series.Series;
import dev.windlass.spi.ClientRuntime;
import dev.windlass.workflow.Workflows;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A client of one Windlass namespace. It is safe to share between threads, and an application needs only one.
 *
 * <p>It connects when first used and again whenever it has to, so Redis may start later or restart. A call that cannot be
 * completed throws a {@link WindlassException}.
 */
public final class Windlass implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Windlass.class);

    private final RedisClientRuntime runtime;
    private final ScriptExecutor redis;
    private final Enqueuer enqueuer;
    private final TracingProducer producer;
    private final Audit audit;

    /** Roles that share a client each check Redis, and once is enough to say what it can lose. */
    private final Set<String> logged = ConcurrentHashMap.newKeySet();

    private Windlass(RedisClientRuntime runtime, String actor) {
        this.runtime = runtime;
        this.redis = runtime.redis();
        this.enqueuer = runtime.enqueuer();
        this.producer = new TracingProducer(runtime);
        this.audit = new RedisAudit(redis, actor);
    }

    /** A client for {@code redis://}, {@code rediss://} or {@code redis-sentinel://}. A cluster is recognised by itself. */
    public static Windlass connect(String url) {
        return connect(url, options -> options);
    }

    public static Windlass connect(String url, UnaryOperator<ClientOptions> options) {
        ClientOptions given = options.apply(ClientOptions.DEFAULT);
        ScriptExecutor redis = new ScriptExecutor(
                new RedisOptions(
                        url,
                        given.namespace(),
                        given.minReplicas(),
                        given.timeout(),
                        given.clock(),
                        given.credentials(),
                        given.tls()),
                new ValueCipher(requireNonNullElseGet(
                        given.encryptionKeys(), () -> EncryptionKeys.fromEnvironment(System.getenv()))));
        return new Windlass(
                new RedisClientRuntime(redis, new PayloadCodec(given.jsonModules()), given.tracing()), "java");
    }

    /** The same client, with its changes recorded under another name. Closing either closes both. */
    public Windlass as(String actor) {
        return new Windlass(runtime, actor);
    }

    /** Stores a job, and returns once Redis has it. Calls from many threads share round trips. */
    public Enqueued enqueue(Job job) {
        return Futures.join(producer.enqueue(job));
    }

    public Enqueued enqueue(Job job, UnaryOperator<JobOptions> options) {
        return enqueue(job.with(options));
    }

    /** Stores a job without waiting for Redis. It blocks only while 48 MiB of jobs are buffered. */
    public CompletableFuture<Enqueued> enqueueAsync(Job job) {
        return enqueuer.completeOnCallbackExecutor(producer.enqueue(job));
    }

    public CompletableFuture<Enqueued> enqueueAsync(Job job, UnaryOperator<JobOptions> options) {
        return enqueueAsync(job.with(options));
    }

    /**
     * Stores jobs in order. One bad job refuses all of them, by position.
     *
     * @throws PartialBatchException if Redis failed, or a queue filled up, after some were stored
     */
    public List<Enqueued> enqueueAll(Collection<? extends Job> jobs) {
        return Futures.join(producer.enqueueAll(jobs));
    }

    /**
     * Makes one job in each queue that subscribes to the type.
     *
     * @throws NotFoundException if none does
     */
    public List<Enqueued> publish(String type, Object payload) {
        return publish(type, payload, options -> options);
    }

    /** With an idempotency key, publishing again makes no more jobs, and completes a fan-out that failed part-way. */
    public List<Enqueued> publish(String type, Object payload, UnaryOperator<JobOptions> options) {
        return Futures.join(producer.publish(type, payload, options.apply(JobOptions.NONE), queue -> true));
    }

    /**
     * Publishes to only those subscribers that are among {@code queues}. With {@link PartialBatchException#remainingQueues()},
     * this completes the fan-out of an event that has no idempotency key.
     *
     * @throws NotFoundException if none of {@code queues} subscribes to the type
     */
    public List<Enqueued> publishTo(
            Collection<String> queues, String type, Object payload, UnaryOperator<JobOptions> options) {
        return Futures.join(
                producer.publish(type, payload, options.apply(JobOptions.NONE), Set.copyOf(queues)::contains));
    }

    /**
     * Declares that a job is to be enqueued at each tick of a cron expression. Call it at every start: it takes effect
     * only where it differs from the last call, so a restart does not undo an operator's edit, pause or deletion.
     */
    public void schedule(String id, Cron cron, Job job) {
        schedule(Schedule.of(id, cron, job));
    }

    /** As {@link #schedule(String, Cron, Job)}, for any schedule. */
    public void schedule(Schedule schedule) {
        schedules().declare(schedule, null);
    }

    public Jobs jobs() {
        return new RedisJobs(
                redis,
                runtime.completionWatcher(),
                runtime.codec(),
                runtime.workflowStores().createSender(),
                audit);
    }

    public Workflows workflows() {
        return new RedisWorkflows(redis, runtime.workflowStores());
    }

    public Flows flows() {
        return new RedisFlows(jobs(), workflows());
    }

    public Queues queues() {
        return new RedisQueues(redis, jobs(), schedules(), audit);
    }

    public Groups groups() {
        return new RedisGroups(redis, audit);
    }

    public DeadLetters dlq() {
        return new RedisDeadLetters(redis, jobs(), runtime.codec(), audit);
    }

    public Schedules schedules() {
        return runtime.scheduleClient().createSchedules(audit);
    }

    public Subscriptions subscriptions() {
        return new RedisSubscriptions(new SubscriptionStore(redis), audit);
    }

    public Workers workers() {
        return new WorkerRegistry(redis)::list;
    }

    public Series series() {
        return new RedisSeries(new SeriesStore(redis));
    }

    public Checkup checks() {
        return runtime.scheduleClient().createCheckup(queues(), schedules(), workers(), series());
    }

    public Audit audit() {
        return audit;
    }

    /** Ready if Redis answers, and is fit to keep jobs. It asks Redis, so it may take as long as the timeout. */
    public Health health() {
        try {
            return servers().stream()
                    .flatMap(server -> server.unfit().stream())
                    .map(Health::notReady)
                    .reduce(Health.GOOD, Health::and);
        } catch (StorageException e) {
            return Health.notReady(String.valueOf(e.getMessage()));
        }
    }

    /**
     * The check that a role makes as it starts. It logs what this Redis can lose, and makes a durable write. One that cannot be reached yet is no
     * reason not to start, so that is only logged too.
     *
     * @return whether Redis confirmed the write
     * @throws ConflictException if Redis would evict jobs, blocks {@code WAIT} or is too old, or the store is of a newer format
     */
    public boolean checkRedis() {
        try {
            for (ServerInfo server : servers()) {
                server.unfit().ifPresent(reason -> {
                    throw new ConflictException(reason);
                });
                String durability = server.describeDurability(redis.waitsForReplicas());
                if (logged.add(durability)) {
                    LOG.info("{}", durability);
                }
            }
            DurableWriteProbe.checkDurableWrite(redis);
            return true;
        } catch (StorageException e) {
            if (e.permanent()) {
                throw new ConflictException(String.valueOf(e.getMessage()));
            }
            LOG.warn("{}. Work starts when it answers", e.getMessage());
            return false;
        }
    }

    private List<ServerInfo> servers() {
        new QueueRegistry(redis).ping();
        return redis.servers();
    }

    /** For the other Windlass modules. */
    public ClientRuntime runtime() {
        return runtime;
    }

    /** Waits for the buffered enqueues, and disconnects. Close workers and schedulers first. */
    @Override
    public void close() {
        enqueuer.flush();
        runtime.scheduleClient().close();
        runtime.workflowStores().close();
        redis.close();
    }
}
