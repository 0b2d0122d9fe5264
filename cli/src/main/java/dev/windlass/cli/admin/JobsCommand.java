package dev.windlass.cli.admin;

import dev.windlass.Windlass;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Paging;
import dev.windlass.cli.output.Terminal;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.Page;
import dev.windlass.job.Signalled;
import dev.windlass.workflow.ChildState;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code windlass jobs}. */
@Command(
        name = "jobs",
        description = "Lists, exports, signals, cancels, runs, deletes and erases jobs.",
        addMethodSubcommands = false,
        footer = {"  windlass jobs list --queue mail --state retrying", "  windlass jobs show mail_4fQx9KmT02aZr7Bc"})
public record JobsCommand(Terminal terminal, Connection connection) {
    @Command(
            name = "list",
            description = "Lists the jobs that match.",
            footer = {
                "  windlass jobs list --queue mail --state retrying",
                "  windlass jobs list --contains ada@example.com --since 1h --json"
            })
    void list(@Mixin FilterFlags.AnyState filters, @Mixin Paging paging, @Mixin Format format) {
        Windlass windlass = connection.client();
        List<JobInfo> named = filters.named(windlass, List.of()).stream()
                .map(windlass.jobs()::get)
                .toList();
        JobFilter filter = filters.read(windlass);
        paging.print(
                (limit, cursor) ->
                        named.isEmpty() ? windlass.jobs().list(filter, limit, cursor) : new Page<>(named, null),
                format,
                JobView.table(),
                "No jobs match.");
    }

    @Command(
            name = "show",
            description = "Shows a job with its attempts, steps and log.",
            footer = {"  windlass jobs show mail_4fQx9KmT02aZr7Bc", "  windlass jobs show --unique-key sync-42"})
    void show(
            @Parameters(paramLabel = "ID", arity = "0..1", description = "The job.") @Nullable String id,
            @Mixin UniqueKey unique,
            @Mixin Format format) {
        Windlass windlass = connection.client();
        JobInfo job = windlass.jobs().get(unique.or(id, windlass));
        format.show(job, () -> JobView.show(job, windlass, terminal));
    }

    @Command(
            name = "children",
            description = "Lists the children of a job or a flow.",
            footer = "  windlass jobs children order_4fQx9KmT02aZr7Bc --state dead")
    void children(
            @Parameters(paramLabel = "ID", description = "The parent.") String id,
            @Option(names = "--name", paramLabel = "NAME", description = "One child, batch or node.") @Nullable
                    String name,
            @Option(names = "--state", paramLabel = "STATE", description = "unfinished, succeeded, dead or cancelled.")
                    @Nullable
                    String state,
            @Mixin Paging paging,
            @Mixin Format format) {
        ChildState childState = state == null ? null : ChildState.parse(state);
        paging.print(
                (limit, cursor) -> connection.client().workflows().listChildren(id, name, childState, limit, cursor),
                format,
                WorkflowView.createChildTable(),
                "No children match.");
    }

    @Command(
            name = "signal",
            description = "Sends a signal to a job or a flow, which keeps it until it waits for it.",
            footer = {
                "  windlass jobs signal order_4fQx9KmT02aZr7Bc approval '{\"by\": \"ada\"}'",
                "  windlass jobs signal --unique-key order-42 approval"
            })
    void signal(@Mixin SignalArguments arguments, @Mixin UniqueKey unique, @Mixin Format format) {
        Signalled signalled = arguments.sendSignal(connection.client(), unique);
        format.show(signalled, (signalled.duplicate() ? "Already signalled " : "Signalled ") + signalled.jobId() + ".");
    }

    @Command(
            name = "restart",
            description = "Runs a dead job again from the beginning, without its saved steps and with new keys.",
            footer = "  windlass jobs restart order_4fQx9KmT02aZr7Bc")
    void restart(@Parameters(paramLabel = "ID", description = "The dead job.") String id) {
        connection.client().dlq().restart(id);
        terminal.line("Restarted " + id + ".");
    }

    @Command(
            name = "cancel",
            description = "Cancels unfinished jobs. A running one is told to stop.",
            footer = {
                "  windlass jobs cancel mail_4fQx9KmT02aZr7Bc",
                "  windlass jobs cancel --queue reminders --unique-key trial-42",
                "  windlass jobs cancel --queue mail --state scheduled --dry-run"
            })
    int cancel(@Mixin JobIds ids, @Mixin FilterFlags.AnyState filters, @Mixin JobChanges changes) {
        return changes.apply(JobAction.CANCEL, ids.values, filters);
    }

    @Command(
            name = "run-now",
            description = "Makes scheduled and retrying jobs due now.",
            footer = {
                "  windlass jobs run-now mail_4fQx9KmT02aZr7Bc",
                "  windlass jobs run-now --queue mail --state retrying --yes"
            })
    int runNow(@Mixin JobIds ids, @Mixin FilterFlags.AnyState filters, @Mixin JobChanges changes) {
        return changes.apply(JobAction.RUN_NOW, ids.values, filters);
    }

    @Command(
            name = "delete",
            description = "Deletes jobs that are not running, and leaves no record of them.",
            footer = {
                "  windlass jobs delete mail_4fQx9KmT02aZr7Bc",
                "  windlass jobs delete --contains ada@example.com --dry-run"
            })
    int delete(@Mixin JobIds ids, @Mixin FilterFlags.AnyState filters, @Mixin JobChanges changes) {
        return changes.apply(JobAction.DELETE, ids.values, filters);
    }

    @Command(
            name = "erase",
            description = "Removes every job that has a tag, running ones included, with all that is stored of it.",
            footer = {
                "  windlass jobs erase --tag customer-42 --dry-run",
                "  windlass jobs erase --tag customer-42 --yes"
            })
    int erase(@Mixin JobErasure erasure) {
        return erasure.run();
    }

    @Command(
            name = "export",
            description = "Prints the jobs that match as JSON Lines, and changes nothing.",
            footer = {
                "  windlass jobs export --tag customer-42 > jobs.jsonl",
                "  windlass jobs export --queue mail --state succeeded"
            })
    void export(@Mixin JobIds ids, @Mixin FilterFlags.AnyState filters, @Mixin JobExport export) {
        export.print(ids.values, filters, connection.client().jobs()::stream);
    }
}
