package dev.windlass.cli.admin;

import dev.windlass.Windlass;
import dev.windlass.cli.output.Details;
import dev.windlass.cli.output.Table;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.output.Text;
import dev.windlass.internal.json.Json;
import dev.windlass.job.AttemptInfo;
import dev.windlass.job.JobInfo;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Jobs as people read them. */
final class JobView {
    private JobView() {}

    static Table<JobInfo> table() {
        return new Table<JobInfo>()
                .text("ID", JobInfo::id)
                .text("STATE", JobInfo::state)
                .text("DUE", JobInfo::runAt)
                .number("ATTEMPTS", job -> job.attempts().size())
                .text("PAYLOAD", job -> Text.brief(job.payload().text(), 48));
    }

    static Table<JobInfo> deadTable() {
        return new Table<JobInfo>()
                .text("ID", JobInfo::id)
                .text("DIED", JobInfo::finishedAt)
                .number("ATTEMPTS", job -> job.attempts().size())
                .text("ERROR", job -> Text.brief(failure(job), 70));
    }

    /** Why a job is dead or cancelled. */
    static String failure(JobInfo job) {
        return Text.of(job.error() != null ? job.error() : job.reason());
    }

    static void show(JobInfo job, Windlass windlass, Terminal terminal) {
        Details details = new Details()
                .add("Id", job.id())
                .add("Queue", job.queue())
                .add(
                        "State",
                        job.state()
                                + (job.cancelling() ? " (cancelling)" : "")
                                + (job.reason() == null ? "" : " (" + job.reason() + ")"))
                .add("Created", job.createdAt())
                .add("Due", job.runAt())
                .add("Deadline", job.deadlineAt())
                .add("Finished", job.finishedAt())
                .add("Priority", job.priority() == 0 ? null : job.priority())
                .add("Group", job.group())
                .add("Tags", job.tags().isEmpty() ? null : String.join(", ", job.tags()))
                .add("Unique key", job.uniqueKey())
                .add("Idempotency key", job.idempotencyKey())
                .add("Parent", job.parentId())
                .add("Event", job.eventType())
                .add("Attributes", job.attributes().isEmpty() ? null : Json.text(job.attributes()))
                .add("Schedule", job.schedule())
                .add("Scheduled for", job.scheduledFor())
                .add("Payload", job.payload())
                .add("Progress", job.progress())
                .add("Checkpoint", job.checkpoint());
        job.steps().forEach((name, value) -> details.add("Step", name + ": " + value));
        details.add("Result", job.result())
                .add("Error", job.error())
                .add("Stack trace", job.error() == null ? null : latestTrace(job))
                .print(terminal);
        WorkflowView.showWorkflow(windlass.workflows().get(job.id()), terminal);
        new Table<AttemptInfo>()
                .text("ATTEMPT STARTED", AttemptInfo::startedAt)
                .number("TOOK", JobView::took)
                .text("OUTCOME", AttemptInfo::outcome)
                .text("WORKER", AttemptInfo::worker)
                .text("ERROR", attempt -> attempt.error() == null ? null : Text.brief(attempt.error(), 70))
                .printBelow(terminal, job.attempts());
        new Table<JobInfo.LogLine>()
                .text("LOGGED", JobInfo.LogLine::at)
                .text("MESSAGE", JobInfo.LogLine::message)
                .printBelow(terminal, job.log());
    }

    private static @Nullable String latestTrace(JobInfo job) {
        return job.attempts().stream()
                .filter(attempt -> attempt.error() != null)
                .reduce((earlier, later) -> later)
                .map(AttemptInfo::stackTrace)
                .filter(trace -> !trace.isEmpty())
                .orElse(null);
    }

    private static @Nullable String took(AttemptInfo attempt) {
        return attempt.finishedAt() == null
                ? null
                : Text.elapsed(Duration.between(attempt.startedAt(), attempt.finishedAt())
                        .toMillis());
    }
}
