package dev.windlass.cli.admin;

import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Exit;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Progress;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.output.Text;
import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.MissingKeyException;
import dev.windlass.error.NotFoundException;
import dev.windlass.job.Bulk;
import dev.windlass.job.BulkChange;
import dev.windlass.job.BulkChanges;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.json.JsonText;
import dev.windlass.queue.Rate;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Applies an action to the jobs that a command names by id or selects with filters. */
final class JobChanges {
    @Option(
            names = "--rate",
            paramLabel = "RATE",
            order = 598,
            description = "Changes jobs no faster than this, such as 50/1s.")
    @Nullable
    String rateText;

    @Option(names = "--dry-run", order = 599, description = "Counts the jobs, and changes nothing.")
    boolean dryRun;

    @Mixin
    Confirmation confirmation;

    @Mixin
    Format format;

    private final Terminal terminal;
    private final Connection connection;

    JobChanges(Terminal terminal, Connection connection) {
        this.terminal = terminal;
        this.connection = connection;
    }

    /** Returns the exit code, which is a failure if a job that was named by id could not be changed. */
    int apply(JobAction action, List<String> ids, FilterFlags filters) {
        return apply(action, ids, filters, id -> connection.client().jobs().apply(action, id));
    }

    int replayWithPayload(String id, FilterFlags filters, JsonText payload) {
        return apply(
                JobAction.REPLAY,
                List.of(id),
                filters,
                job -> connection.client().dlq().replay(job, payload));
    }

    private int apply(JobAction action, List<String> ids, FilterFlags filters, Consumer<String> changeSingleJob) {
        Rate rate = rateText == null ? null : Rate.parse("rate", rateText);
        List<String> namedIds = filters.named(connection.client(), ids);
        if (namedIds.isEmpty()) {
            printResult(action, applyToMatches(action, filters.read(connection.client()), rate));
            return Exit.DONE;
        }
        if (namedIds.size() == 1 && !dryRun) {
            changeSingleJob.accept(namedIds.getFirst());
            printJob(action, namedIds.getFirst());
            return Exit.DONE;
        }
        String id = getBulkChanges().select(action, namedIds).id();
        Bulk.Result result = dryRun ? printSkipReasons(getBulkChanges().stop(id)) : execute(id, rate);
        printResult(action, result);
        return result.skipped() == 0 ? Exit.DONE : Exit.FAILED;
    }

    private Bulk.Result applyToMatches(JobAction action, JobFilter filter, @Nullable Rate rate) {
        if (filter.equals(JobFilter.ANY)) {
            throw new InvalidInputException("", "name the jobs by id, by a filter such as --queue, or with --all");
        }
        Progress progress = new Progress(terminal);
        Consumer<Bulk.Result> onProgress = counts -> progress.tell("Counted " + counts.matched());
        if (dryRun) {
            return getBulkChanges().count(action, filter, queue -> true, onProgress);
        }
        boolean needsConfirmation = confirmation.needed();
        BulkChange selection = getBulkChanges().select(action, filter, queue -> true, onProgress);
        if (needsConfirmation && selection.remaining() > 0) {
            try {
                confirmation.ask(ActionLabel.of(action).imperative() + " " + Text.count(selection.remaining(), "job")
                        + " (" + filter.describe() + ")?");
            } catch (ConflictException e) {
                getBulkChanges().stop(selection.id());
                throw e;
            }
        }
        return execute(selection.id(), rate);
    }

    private Bulk.Result execute(String id, @Nullable Rate rate) {
        return printSkipReasons(new ForegroundBulkRun(terminal, getBulkChanges()).run(id, rate));
    }

    private Bulk.Result printSkipReasons(BulkChange change) {
        change.skipReasons().forEach(reason -> terminal.note("windlass: " + reason));
        return change.toResult();
    }

    private void printResult(JobAction action, Bulk.Result result) {
        format.show(result, ActionLabel.of(action).summarize(result));
    }

    private void printJob(JobAction action, String id) {
        String message = ActionLabel.of(action).pastTense() + " " + id + ".";
        try {
            JobInfo job = connection.client().jobs().get(id);
            boolean cancelling = job.state() == JobState.RUNNING && action == JobAction.CANCEL;
            format.show(job, cancelling ? "Told " + id + " to stop." : message);
        } catch (NotFoundException | MissingKeyException _) {
            format.done(message);
        }
    }

    private BulkChanges getBulkChanges() {
        return connection.client().jobs().bulk();
    }
}
