package dev.windlass.internal.store.job;

import dev.windlass.error.ConflictException;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.spi.worker.JobId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads stored jobs, and applies an operator's change to one job. */
public final class JobStore {
    private static final Script READ = QueueScripts.reading("job/read_jobs");
    private static final Script WATCH = QueueScripts.writing("job/watch_jobs");
    private static final Script UPDATE = QueueScripts.writing("job/update_jobs");

    /** Which of a job's larger parts a read brings along with its status. */
    public enum Detail {
        STATUS,
        ERROR,
        SEARCH,
        ALL
    }

    /** An operator's change to a job. */
    public enum Action {
        CANCEL("cancel", "only an unfinished job can be cancelled"),
        RUN_NOW("runNow", "only a scheduled or retrying job can be run now"),
        REPLAY("replay", "only a dead job can be replayed or restarted"),
        DELETE("delete", "cancel it first");

        private final String name;
        private final String rule;

        Action(String name, String rule) {
            this.name = name;
            this.rule = rule;
        }
    }

    private final ScriptExecutor redis;

    public JobStore(ScriptExecutor redis) {
        this.redis = redis;
    }

    public CompletableFuture<Optional<JobInfo>> find(JobId id) {
        return find(id.queue(), createReadRequest(Detail.ALL).put("ids", List.of(id.local())));
    }

    public CompletableFuture<Optional<JobInfo>> findByUniqueKey(String queue, String key) {
        return find(queue, createReadRequest(Detail.ALL).put("unique", Ids.digest(key)));
    }

    private CompletableFuture<Optional<JobInfo>> find(String queue, LuaTable request) {
        return redis.send(READ, queue, request)
                .thenCompose(reply -> decodeJobs(queue, reply).stream()
                        .flatMap(Optional::stream)
                        .findFirst()
                        .map(job -> complete(job, true).thenApply(Optional::of))
                        .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty())));
    }

    /** Reads the first of these jobs, and as many more as fit in one reply. */
    public List<Optional<StoredJob>> read(String queue, List<String> entries, Detail detail) {
        return read(queue, entries, detail, null);
    }

    /** The same for the entries of an index, whose state stands in for a status that is damaged. */
    public List<Optional<StoredJob>> read(String queue, List<String> entries, Detail detail, @Nullable JobState state) {
        List<String> ids = entries.stream()
                .map(entry -> JobId.ofEntry(queue, entry).local())
                .toList();
        LuaTable request = createReadRequest(detail).put("ids", ids).put("state", Objects.toString(state, null));
        return decodeJobs(queue, redis.run(READ, queue, request));
    }

    public CompletableFuture<JobInfo> complete(StoredJob job, boolean withWork) {
        return AttemptData.read(redis, job.id(), job.noteNames(withWork)).thenApply(job::toInfo);
    }

    /** Requests a notification when each job ends. Returns the local ids of those that have ended or do not exist. */
    public CompletableFuture<List<String>> watch(String queue, List<String> localIds) {
        return redis.send(WATCH, queue, new LuaTable().put("ids", localIds))
                .thenApply(response -> response.texts("ended"));
    }

    /** Changes one job, or says why it cannot be. */
    public void amend(Action action, JobId id, byte @Nullable [] record) {
        sendUpdate(id, new LuaTable().put("action", action.name).put("record", record), action.rule);
    }

    /** Deletes a job only if it is dead. */
    public void deleteDead(JobId id) {
        sendUpdate(
                id,
                new LuaTable().put("action", Action.DELETE.name).put("state", "dead"),
                "it is not in the dead-letter queue");
    }

    private void sendUpdate(JobId id, LuaTable request, String rule) {
        request.put("targets", List.of(id.local()));
        String result =
                redis.runDurably(UPDATE, id.queue(), request).texts("results").get(0);
        switch (result) {
            case "done" -> {}
            case "missing" -> throw id.notFound();
            case "damaged" ->
                throw new ConflictException("the status of job \"" + id + "\" is corrupt, so its id does not locate it;"
                        + " select it with a filter, or wait until a worker claims it");
            case "key-held" ->
                throw new ConflictException(
                        "a newer job holds the unique key of \"" + id + "\"; replay it when that one has ended");
            case "compensating", "compensated", "parent-ended" ->
                throw new ConflictException(describeWorkflowRejection(id, result));
            default -> throw new ConflictException("job \"" + id + "\" is " + result + "; " + rule);
        }
    }

    /** Explains a result of {@code update_jobs.lua} that a workflow's rules cause. */
    public static String describeWorkflowRejection(JobId id, String result) {
        String job = "job \"" + id + "\"";
        return switch (result) {
            case "compensating" ->
                job + " has compensations that have not ended; cancel it if it is unfinished, and wait for them";
            case "compensated" ->
                job + " has been compensated, so a replay would skip steps that were undone; restart it";
            default ->
                "the parent of " + job + " has cancelled it or been compensated; restart the job to run it anyway";
        };
    }

    private static LuaTable createReadRequest(Detail detail) {
        return new LuaTable()
                .flag("lastAttempt", detail != Detail.STATUS)
                .flag("record", detail == Detail.SEARCH || detail == Detail.ALL)
                .flag("result", detail == Detail.ALL);
    }

    private List<Optional<StoredJob>> decodeJobs(String queue, LuaTable reply) {
        return reply.messages("jobs").stream()
                .map(job -> job.has("id")
                        ? Optional.of(new StoredJob(new JobId(queue, job.text("id")), job, redis.cipher()))
                        : Optional.<StoredJob>empty())
                .toList();
    }
}
