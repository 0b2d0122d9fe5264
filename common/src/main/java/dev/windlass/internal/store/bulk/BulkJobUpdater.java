package dev.windlass.internal.store.bulk;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.job.JobStore;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.job.JobAction;
import dev.windlass.spi.worker.JobId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Applies a bulk change's action to one step's jobs. */
public final class BulkJobUpdater {
    private static final Script UPDATE = QueueScripts.writing("job/update_jobs");
    private static final String DONE = "done";
    private static final String MISSING = "missing";

    private final ScriptExecutor redis;

    public BulkJobUpdater(ScriptExecutor redis) {
        this.redis = redis;
    }

    /** Repeating a step changes no job twice: a replay names the death that it selected, and other actions are idempotent. */
    public BulkCounts apply(BulkRecord.Selection selection, SelectionChunk step) {
        Map<JobId, String> results = update(selection.action(), step);
        if (!selection.stateRequired() && step.state() != null) {
            // A job that has moved to another state still matches a filter without one, and is found by its id.
            List<String> movedIds = results.entrySet().stream()
                    .filter(result -> !result.getValue().equals(DONE)
                            && !result.getValue().equals(MISSING))
                    .map(result -> result.getKey().local())
                    .toList();
            results.putAll(update(selection.action(), new SelectionChunk(step.queue(), null, movedIds)));
        }
        List<String> skipReasons = results.entrySet().stream()
                .filter(result -> !result.getValue().equals(DONE))
                .map(result -> describeSkip(result.getKey(), result.getValue()))
                .toList();
        return new BulkCounts(
                0,
                results.size() - skipReasons.size(),
                step.entries().size() - results.size() + skipReasons.size(),
                skipReasons);
    }

    private Map<JobId, String> update(JobAction action, SelectionChunk step) {
        String actionName = switch (action) {
            case REPLAY -> "replay";
            case RUN_NOW -> "runNow";
            case CANCEL -> "cancel";
            case DELETE, DELETE_DEAD -> "delete";
        };
        Map<JobId, String> results = new LinkedHashMap<>();
        List<String> entries = step.entries();
        for (int index = 0; index < entries.size(); ) {
            LuaTable request = new LuaTable()
                    .put("action", actionName)
                    .put("targets", entries.subList(index, entries.size()))
                    .put("state", Objects.toString(step.state(), null));
            for (String result : redis.runDurably(UPDATE, step.queue(), request).texts("results")) {
                results.put(JobId.ofEntry(step.queue(), entries.get(index++)), result);
            }
        }
        return results;
    }

    private static String describeSkip(JobId id, String result) {
        return switch (result) {
            case MISSING -> String.valueOf(id.notFound().getMessage());
            case "key-held" -> "a newer job holds the unique key of \"" + id + "\"";
            case "compensating", "compensated", "parent-ended" -> JobStore.describeWorkflowRejection(id, result);
            case "damaged" -> "the status of job \"" + id + "\" is corrupt; select the job with a filter";
            default -> "job \"" + id + "\" is " + result + ", and has changed since it was selected";
        };
    }
}
