package dev.windlass.cli.admin;

import dev.windlass.Windlass;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Paging;
import dev.windlass.cli.output.Table;
import dev.windlass.cli.output.Terminal;
import dev.windlass.dlq.Cause;
import dev.windlass.error.InvalidInputException;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code windlass dlq}. */
@Command(
        name = "dlq",
        description = "Inspects, replays, exports and deletes dead jobs.",
        addMethodSubcommands = false,
        footer = {"  windlass dlq summary", "  windlass dlq replay --queue mail --error timeout --rate 50/1s"})
public record DlqCommand(Terminal terminal, Connection connection) {
    private static final String NONE = "No dead jobs match.";

    @Command(
            name = "list",
            description = "Lists dead jobs, newest first.",
            footer = {"  windlass dlq list", "  windlass dlq list --queue mail --error timeout --since 2h"})
    void list(@Mixin FilterFlags filters, @Mixin Paging paging, @Mixin Format format) {
        Windlass windlass = connection.client();
        JobFilter filter = filters.read(windlass);
        paging.print((limit, cursor) -> windlass.dlq().list(filter, limit, cursor), format, JobView.deadTable(), NONE);
    }

    @Command(
            name = "summary",
            description = "Counts dead jobs by queue and cause, most first.",
            footer = {"  windlass dlq summary", "  windlass dlq summary --queue mail --since 1d"})
    void summary(@Mixin FilterFlags filters, @Mixin Format format) {
        Windlass windlass = connection.client();
        Table<Cause> table = new Table<Cause>()
                .number("JOBS", Cause::count)
                .text("QUEUE", Cause::queue)
                .text("CAUSE", Cause::cause);
        format.list(windlass.dlq().summary(filters.read(windlass)), table, NONE);
    }

    @Command(
            name = "show",
            description = "Shows a job with its errors, steps and log.",
            footer = "  windlass dlq show mail_4fQx9KmT02aZr7Bc")
    void show(@Parameters(paramLabel = "ID", description = "The job.") String id, @Mixin Format format) {
        JobInfo job = connection.client().jobs().get(id);
        format.show(job, () -> JobView.show(job, connection.client(), terminal));
    }

    @Command(
            name = "replay",
            description = "Gives dead jobs fresh attempts. Each keeps its id, key, steps and past errors.",
            footer = {
                "  windlass dlq replay mail_4fQx9KmT02aZr7Bc",
                "  windlass dlq replay mail_4fQx9KmT02aZr7Bc --payload '{\"to\": \"ada@example.com\"}'",
                "  windlass dlq replay --queue mail --error timeout --rate 50/1s --yes"
            })
    int replay(
            @Mixin JobIds ids,
            @Mixin FilterFlags filters,
            @Option(
                            names = "--payload",
                            paramLabel = "JSON",
                            description =
                                    "A payload for one job. If it differs, the steps are cleared and the key changes.")
                    @Nullable
                    String payload,
            @Mixin JobChanges changes) {
        if (payload != null && ids.values.size() != 1) {
            throw new InvalidInputException("payload", "replaces the payload of one job, so it needs one id");
        }
        return payload == null
                ? changes.apply(JobAction.REPLAY, ids.values, filters)
                : changes.replayWithPayload(ids.values.getFirst(), filters, Flags.payload(payload));
    }

    @Command(
            name = "delete",
            description = "Deletes dead jobs for good.",
            footer = {"  windlass dlq delete mail_4fQx9KmT02aZr7Bc", "  windlass dlq delete --until 30d --dry-run"})
    int delete(@Mixin JobIds ids, @Mixin FilterFlags filters, @Mixin JobChanges changes) {
        return changes.apply(JobAction.DELETE_DEAD, ids.values, filters);
    }

    @Command(
            name = "export",
            description = "Prints dead jobs as JSON Lines, newest first, and leaves them where they are.",
            footer = "  windlass dlq export --queue mail > dead.jsonl")
    void export(@Mixin JobIds ids, @Mixin FilterFlags filters, @Mixin JobExport export) {
        export.print(ids.values, filters, connection.client().dlq()::stream);
    }
}
