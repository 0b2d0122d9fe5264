package dev.windlass.cli.admin;

import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Exit;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Progress;
import dev.windlass.cli.output.Table;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.output.Text;
import dev.windlass.error.ConflictException;
import dev.windlass.job.BulkChange;
import dev.windlass.job.BulkChanges;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code windlass bulk}. */
@Command(
        name = "bulk",
        description = "Lists, watches, stops and resumes changes to many jobs.",
        addMethodSubcommands = false,
        footer = {"  windlass bulk list", "  windlass bulk stop 4fQx9KmT02aZr7Bc"})
public record BulkCommand(Terminal terminal, Connection connection) {
    private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);

    @Command(
            name = "list",
            description = "Lists running and recent bulk changes, newest first.",
            footer = "  windlass bulk list")
    void list(@Mixin Format format) {
        Table<BulkChange> table = new Table<BulkChange>()
                .text("ID", BulkChange::id)
                .text("STARTED", BulkChange::startedAt)
                .text("ACTION", BulkChange::action)
                .text("STATE", BulkChange::state)
                .number("MATCHED", BulkChange::matched)
                .number("CHANGED", BulkChange::changed)
                .number("SKIPPED", BulkChange::skipped)
                .text("WHO", BulkChange::actor)
                .text("TARGET", change -> Text.brief(change.target(), 60));
        format.list(getBulkChanges().list(), table, "There are no recent bulk changes.");
    }

    @Command(
            name = "watch",
            description = "Prints a bulk change's progress until it finishes. Ctrl-C leaves it running.",
            footer = "  windlass bulk watch 4fQx9KmT02aZr7Bc")
    int watch(@Parameters(paramLabel = "ID", description = "The bulk change.") String id, @Mixin Format format) {
        Progress progress = new Progress(terminal);
        BulkChange change = getBulkChanges().get(id);
        while (!change.state().finished()) {
            progress.tell(ForegroundBulkRun.describeProgress(change) + " (" + change.state() + ")");
            change = getBulkChanges().await(id, WATCH_INTERVAL);
        }
        printChange(change, format);
        return change.state() == BulkChange.State.COMPLETED ? Exit.DONE : Exit.FAILED;
    }

    @Command(
            name = "stop",
            description = "Stops a bulk change before its next step.",
            footer = "  windlass bulk stop 4fQx9KmT02aZr7Bc")
    void stop(@Parameters(paramLabel = "ID", description = "The bulk change.") String id, @Mixin Format format) {
        printChange(getBulkChanges().stop(id), format);
    }

    @Command(
            name = "resume",
            description = "Finishes an interrupted bulk change here, as an API process would.",
            footer = "  windlass bulk resume 4fQx9KmT02aZr7Bc")
    void resume(@Parameters(paramLabel = "ID", description = "The bulk change.") String id, @Mixin Format format) {
        BulkChange change = getBulkChanges().get(id);
        if (change.state() == BulkChange.State.SELECTED) {
            throw new ConflictException("bulk change " + id + " has not been confirmed, so it cannot be resumed");
        }
        printChange(new ForegroundBulkRun(terminal, getBulkChanges()).run(id, change.rate()), format);
    }

    private static void printChange(BulkChange change, Format format) {
        format.show(
                change,
                ForegroundBulkRun.describeProgress(change) + ", skipped " + change.skipped() + ": " + change.state()
                        + (change.error() == null ? "." : ": " + change.error()));
    }

    private BulkChanges getBulkChanges() {
        return connection.client().jobs().bulk();
    }
}
