package dev.windlass.internal.client.job;

import dev.windlass.audit.Audit;
import dev.windlass.dlq.Cause;
import dev.windlass.dlq.DeadLetters;
import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.client.bulk.JobScanner;
import dev.windlass.internal.payload.IdempotencyDigest;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.format.JobHeader;
import dev.windlass.internal.store.format.RecordEncryption;
import dev.windlass.internal.store.job.JobStore;
import dev.windlass.internal.store.job.StoredJob;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.store.queue.Causes;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.Bulk;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.Jobs;
import dev.windlass.job.Page;
import dev.windlass.json.JsonText;
import dev.windlass.spi.worker.JobId;
import dev.windlass.spi.worker.JobRecord;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Implements {@link DeadLetters} on {@link Jobs} and the store. */
public final class RedisDeadLetters implements DeadLetters {
    private final ScriptExecutor redis;
    private final Jobs jobs;
    private final JobStore store;
    private final PayloadCodec codec;
    private final Audit audit;

    public RedisDeadLetters(ScriptExecutor redis, Jobs jobs, PayloadCodec codec, Audit audit) {
        this.redis = redis;
        this.jobs = jobs;
        this.store = new JobStore(redis);
        this.codec = codec;
        this.audit = audit;
    }

    @Override
    public Page<JobInfo> list(JobFilter filter, int limit, @Nullable String cursor) {
        return jobs.list(filter.state(JobState.DEAD), limit, cursor);
    }

    @Override
    public Stream<JobInfo> stream(JobFilter filter) {
        return jobs.stream(filter.state(JobState.DEAD));
    }

    @Override
    public List<Cause> summary(JobFilter filter) {
        List<Cause> causes = filter.searches()
                ? scan(filter)
                : Causes.counted(redis, new QueueRegistry(redis).select(filter.queue()));
        return causes.stream()
                .sorted(Comparator.comparingLong(Cause::count)
                        .reversed()
                        .thenComparing(Cause::queue)
                        .thenComparing(Cause::cause))
                .toList();
    }

    private List<Cause> scan(JobFilter filter) {
        Map<Cause, Long> counts = new HashMap<>();
        new JobScanner(redis, filter.state(JobState.DEAD), queue -> true)
                .scanJobs(
                        JobState.DEAD, job -> counts.merge(new Cause(job.id().queue(), job.cause(), 0), 1L, Long::sum));
        return counts.entrySet().stream()
                .map(entry -> new Cause(entry.getKey().queue(), entry.getKey().cause(), entry.getValue()))
                .toList();
    }

    @Override
    public void replay(String id) {
        jobs.apply(JobAction.REPLAY, id);
    }

    @Override
    public void replay(String id, Object payload) {
        JobId job = JobId.parse(id);
        byte[] json = PayloadCodec.checkSize(
                "payload", codec.encode("payload", payload).bytes());
        StoredJob stored = readJob(job);
        if (isSamePayload(stored.payload(), json)) {
            replay(id);
            return;
        }
        replayAsNewWork(stored, json);
        audit.record("job.replay", id, "with a new payload");
    }

    @Override
    public void restart(String id) {
        StoredJob stored = readJob(JobId.parse(id));
        if (!stored.hasRecord()) {
            throw new ConflictException("the record of job \"" + id + "\" is corrupt; replay the job with a payload");
        }
        replayAsNewWork(stored, stored.payload().bytes());
        audit.record("job.restart", id, "");
    }

    private StoredJob readJob(JobId id) {
        return store.read(id.queue(), List.of(id.local()), JobStore.Detail.SEARCH)
                .getFirst()
                .orElseThrow(id::notFound);
    }

    private void replayAsNewWork(StoredJob stored, byte[] payload) {
        byte[] record = RecordEncryption.encode(
                JobHeader.pack(stored.options().idempotencyKey(stored.id() + "." + Ids.next())),
                payload,
                redis.cipher());
        store.amend(
                JobStore.Action.REPLAY,
                stored.id(),
                JobRecord.stamp(record, stored.createdAt().toEpochMilli()));
    }

    private static boolean isSamePayload(JsonText stored, byte[] json) {
        try {
            return IdempotencyDigest.digestPayload(stored.bytes()).equals(IdempotencyDigest.digestPayload(json));
        } catch (InvalidInputException _) {
            // The stored payload is corrupt, and the new one replaces it.
            return false;
        }
    }

    @Override
    public Bulk.Result replay(JobFilter filter, Bulk bulk) {
        return jobs.apply(JobAction.REPLAY, filter, bulk);
    }

    @Override
    public void delete(String id) {
        jobs.apply(JobAction.DELETE_DEAD, id);
    }

    @Override
    public Bulk.Result delete(JobFilter filter, Bulk bulk) {
        return jobs.apply(JobAction.DELETE_DEAD, filter, bulk);
    }
}
