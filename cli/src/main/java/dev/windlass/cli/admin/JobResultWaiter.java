package dev.windlass.cli.admin;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.cli.output.Exit;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.output.Text;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.Jobs;
import dev.windlass.json.JsonText;
import dev.windlass.spi.JobLines;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Waits for the jobs of {@code enqueue --wait}. Each job is awaited from its enqueue, because a job that ends early may leave
 * the history before an earlier job has ended.
 */
final class JobResultWaiter {
    /**
     * What to print for one job.
     *
     * @param json the finished job, or the enqueued one if there is none to show
     * @param result the result as one line, if the job succeeded
     * @param problem why the job has no result, if it did not
     */
    private record Report(
            Object json, @Nullable String result, @Nullable String problem) {}

    private final Jobs jobs;
    private final Duration timeout;
    private final Terminal terminal;
    private final boolean printsJson;
    private final List<CompletableFuture<Report>> reports = new ArrayList<>();

    JobResultWaiter(Jobs jobs, Duration timeout, Terminal terminal, boolean printsJson) {
        this.jobs = jobs;
        this.timeout = timeout;
        this.terminal = terminal;
        this.printsJson = printsJson;
    }

    /** Starts waiting for a job, without blocking. */
    void addJob(Enqueued job) {
        reports.add(jobs.awaitAsync(job.id(), timeout)
                .thenApply(ended -> ended.map(info -> reportEndedJob(job, info))
                        .orElseGet(() -> reportProblem(
                                job, job, "has not ended within " + Text.of(timeout) + ", and is still enqueued")))
                .exceptionally(error -> {
                    if (Futures.cause(error) instanceof NotFoundException) {
                        Enqueued removed = new Enqueued(job.id(), job.queue(), null, job.duplicate(), null);
                        return reportProblem(
                                job,
                                removed,
                                "has ended and left the history, or was deleted, so its outcome is unknown");
                    }
                    throw new CompletionException(Futures.cause(error));
                }));
    }

    /** Prints the results in enqueue order as the jobs end, and returns the exit code. */
    int printResults(Consumer<Object> jsonPrinter) {
        int exitCode = Exit.DONE;
        for (CompletableFuture<Report> future : reports) {
            Report report = Futures.join(future);
            if (printsJson) {
                jsonPrinter.accept(report.json());
            } else if (report.result() != null) {
                terminal.line(report.result());
            }
            if (report.problem() != null) {
                exitCode = Exit.FAILED;
                terminal.note(report.problem());
            }
        }
        return exitCode;
    }

    private Report reportEndedJob(Enqueued job, JobInfo ended) {
        // Only JSON output needs the payload, so otherwise it is not retained.
        Object json = printsJson ? ended : job;
        return ended.state() == JobState.SUCCEEDED
                ? new Report(
                        json,
                        JobLines.oneLine(requireNonNullElse(ended.result(), JsonText.NULL)
                                .text()),
                        null)
                : reportProblem(job, json, "is " + ended.state() + ": " + JobView.failure(ended));
    }

    private static Report reportProblem(Enqueued job, Object json, String problem) {
        return new Report(json, null, "windlass: job " + job.id() + " " + problem);
    }
}
