package dev.windlass.testkit;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.spi.workflow.WorkflowEntry.ChildKind;
import dev.windlass.spi.workflow.WorkflowEntry.Progress;
import dev.windlass.workflow.ChildCounts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The mutable form of a {@link WorkflowEntry.Children}, with the jobs themselves. */
final class MemoryChildren {
    final String name;
    final ChildKind kind;
    final String idPrefix;
    final List<NewJob> jobs = new ArrayList<>();

    /** How many of {@link #jobs} the handler added, so that a repeated update adds nothing. */
    long spawnedCount;

    boolean started;
    boolean cleared;
    boolean open;
    boolean cancelRequested;
    long succeededCount;
    long deadCount;
    long cancelledCount;
    long changedAt;

    @Nullable
    ChildCounts handledCounts;

    @Nullable
    JsonText result;

    MemoryChildren(String name, ChildKind kind, String idPrefix) {
        this.name = name;
        this.kind = kind;
        this.idPrefix = idPrefix;
        this.open = kind == ChildKind.OPEN_BATCH;
    }

    void addJobs(List<NewJob> newJobs) {
        List<NewJob> firstSource = jobs.isEmpty() ? newJobs : jobs;
        for (NewJob job : newJobs) {
            String queue = firstSource.getFirst().queue();
            if (!job.queue().equals(queue)) {
                throw new InvalidInputException(
                        "jobs",
                        "expected jobs of the batch's queue \"" + queue + "\", got one of \"" + job.queue() + "\"");
            }
        }
        jobs.addAll(newJobs);
    }

    ChildCounts getCounts() {
        return new ChildCounts(jobs.size(), succeededCount, deadCount, cancelledCount);
    }

    boolean isComplete() {
        return started && !open && getCounts().unfinished() == 0;
    }

    /** What a compensation's {@code resultsField} receives. */
    JsonText getResult() {
        if (toEntry().isBatch()) {
            return JsonText.trusted(Json.bytes(getCounts()));
        }
        return result == null ? JsonText.NULL : result;
    }

    void cancelUnfinished() {
        cancelledCount += getCounts().unfinished();
        open = false;
    }

    WorkflowEntry.Children toEntry() {
        Progress heldProgress = cleared ? Progress.CLEARED : Progress.HELD;
        Progress startedProgress = isComplete() ? Progress.COMPLETE : Progress.STARTED;
        return new WorkflowEntry.Children(
                name,
                kind,
                idPrefix,
                jobs.isEmpty() ? null : jobs.getFirst().queue(),
                started ? startedProgress : heldProgress,
                open,
                getCounts(),
                handledCounts,
                cancelRequested,
                result,
                null,
                changedAt);
    }
}
