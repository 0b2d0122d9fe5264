package dev.windlass.cli.admin;

import dev.windlass.Windlass;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Details;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Table;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.output.Text;
import dev.windlass.internal.json.Json;
import dev.windlass.queue.CircuitBreaker;
import dev.windlass.queue.History;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.QueueSources;
import dev.windlass.queue.Queues;
import dev.windlass.retry.Backoff;
import java.util.ArrayList;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code windlass queues}. */
@Command(
        name = "queues",
        description = "Shows, sets, pauses, purges and deletes queues.",
        addMethodSubcommands = false,
        footer = {"  windlass queues list", "  windlass queues set mail --rate-limit 100/1m"})
public record QueuesCommand(Terminal terminal, Connection connection) {
    @Command(name = "list", description = "Lists every queue with its counts.", footer = "  windlass queues list")
    void list(@Mixin Format format) {
        Table<QueueInfo> table = new Table<QueueInfo>()
                .text("QUEUE", QueueInfo::name)
                .text("STATE", QueuesCommand::state)
                .number("WORKERS", QueueInfo::workers)
                .number("SCHEDULED", queue -> queue.counts().scheduled())
                .number("WAITING", queue -> queue.counts().waiting())
                .number("RUNNING", queue -> queue.counts().running())
                .number("RETRYING", queue -> queue.counts().retrying())
                .number("DEAD", queue -> queue.counts().dead())
                .number("OLDEST WAIT", QueuesCommand::oldestWait);
        format.list(
                connection.client().queues().list(), table, "There are no queues. The first job or worker makes one.");
    }

    @Command(
            name = "show",
            description = "Shows a queue's counts and settings.",
            footer = "  windlass queues show mail")
    void show(@Parameters(paramLabel = "QUEUE", description = "The queue.") String name, @Mixin Format format) {
        print(connection.client().queues().get(name), format);
    }

    @Command(
            name = "set",
            description = {
                "Changes the settings that are named, at once and for all workers.",
                "The value \"default\" undoes one. The queue is made if there is none."
            },
            footer = {
                "  windlass queues set mail --max-attempts 5 --backoff 10s,1m,10m",
                "  windlass queues set mail --rate-limit none --timeout default"
            })
    void set(
            @Parameters(paramLabel = "QUEUE", description = "The queue.") String name,
            @Mixin SettingFlags flags,
            @Mixin Format format) {
        QueueSettings settings = flags.read();
        Windlass windlass = connection.client();
        boolean known = windlass.queues().names().contains(name);
        print(windlass.queues().update(name, settings), format);
        settings.findWarning().ifPresent(warning -> terminal.note("windlass: " + warning));
        if (!known) {
            terminal.note("There was no queue \"" + name + "\", so this made one.");
        }
    }

    @Command(
            name = "pause",
            description = "Stops new attempts from starting. Running ones finish, and enqueueing goes on.",
            footer = "  windlass queues pause mail")
    void pause(@Parameters(paramLabel = "QUEUE", description = "The queue.") String name, @Mixin Format format) {
        format.show(connection.client().queues().pause(name), "Paused " + name + ".");
    }

    @Command(
            name = "resume",
            description = "Lets a paused queue's jobs start again.",
            footer = "  windlass queues resume mail")
    void resume(@Parameters(paramLabel = "QUEUE", description = "The queue.") String name, @Mixin Format format) {
        format.show(connection.client().queues().resume(name), "Resumed " + name + ".");
    }

    @Command(
            name = "delete",
            description = "Deletes a queue with its history and idempotency keys. Only declared settings stay.",
            footer = {"  windlass queues delete mial", "  windlass queues delete old-mail --force --yes"})
    void delete(
            @Parameters(paramLabel = "QUEUE", description = "The queue.") String name,
            @Option(
                            names = "--force",
                            description = "Deletes it despite jobs, schedules or subscriptions, after asking.")
                    boolean force,
            @Mixin Confirmation confirmation,
            @Mixin Format format) {
        Windlass windlass = connection.client();
        if (force && confirmation.needed()) {
            QueueInfo queue = windlass.queues().get(name);
            QueueSources sources = windlass.queues().listSources(name);
            if (!sources.isEmpty()) {
                terminal.note(name + " receives jobs from " + sources.describe() + ", which will recreate it.");
            }
            confirmation.ask("Delete " + name + " with its jobs (" + counts(queue.counts()) + ")?");
            windlass.queues()
                    .deleteConfirmed(
                            name, queue.counts().total(), queue.totals().enqueued());
        } else {
            windlass.queues().delete(name, force);
        }
        format.done("Deleted " + name + ".");
    }

    @Command(
            name = "purge",
            description =
                    "Deletes a queue's scheduled, waiting and retrying jobs, after asking. Everything else stays.",
            footer = "  windlass queues purge mail")
    void purge(
            @Parameters(paramLabel = "QUEUE", description = "The queue.") String name,
            @Mixin Confirmation confirmation,
            @Mixin Format format) {
        Queues queues = connection.client().queues();
        long deletedCount;
        if (confirmation.needed()) {
            QueueInfo queue = queues.get(name);
            long jobCount = queue.counts().pending();
            confirmation.ask("Delete " + Text.count(jobCount, "job") + " from " + name + "?");
            deletedCount = queues.purgeConfirmed(name, jobCount, queue.totals().enqueued());
        } else {
            deletedCount = queues.purge(name);
        }
        format.show(
                Map.of("deleted", deletedCount), "Deleted " + Text.count(deletedCount, "job") + " from " + name + ".");
    }

    private void print(QueueInfo queue, Format format) {
        format.show(queue, () -> {
            QueueInfo.Totals totals = queue.totals();
            new Details()
                    .add("Queue", queue.name())
                    .add("State", state(queue))
                    .add("Held until", queue.heldUntil())
                    .add("Owner", queue.owner())
                    .add("Workers", queue.workers())
                    .add("Now", counts(queue.counts()))
                    .add("Oldest wait", oldestWait(queue))
                    .add(
                            "In all",
                            totals.enqueued() + " enqueued, " + totals.succeeded() + " succeeded, "
                                    + totals.died() + " died, " + totals.cancelled() + " cancelled, "
                                    + Text.count(totals.failedAttempts(), "failed attempt"))
                    .print(terminal);
            new Table<Map.Entry<String, @Nullable Object>>()
                    .text("SETTING", Map.Entry::getKey)
                    .text("VALUE", setting -> value(setting.getValue()))
                    .printBelow(terminal, new ArrayList<>(queue.settings().all().entrySet()));
        });
    }

    private static String value(@Nullable Object setting) {
        if (setting instanceof Backoff || setting instanceof CircuitBreaker || setting instanceof History) {
            return Json.text(setting);
        }
        return setting == null ? "none" : Text.of(setting);
    }

    private static String state(QueueInfo queue) {
        return GroupsCommand.formatState(queue.paused(), queue.circuit(), queue.heldUntil());
    }

    private static @Nullable String oldestWait(QueueInfo queue) {
        return queue.counts().waiting() == 0 ? null : Text.elapsed(queue.oldestWaitingMs());
    }

    private static String counts(QueueInfo.Counts counts) {
        return counts.scheduled() + " scheduled, " + counts.waiting() + " waiting, " + counts.running() + " running, "
                + counts.retrying() + " retrying, " + counts.dead() + " dead";
    }
}
