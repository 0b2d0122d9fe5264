package dev.windlass.cli.admin;

import dev.windlass.Windlass;
import dev.windlass.cli.admin.crontab.Crontab;
import dev.windlass.cli.admin.crontab.CrontabYaml;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Exit;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Input;
import dev.windlass.cli.output.Paging;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.output.Text;
import dev.windlass.cron.Cron;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.json.Durations;
import dev.windlass.job.Enqueued;
import dev.windlass.schedule.BackfillPreview;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.ScheduleInfo;
import dev.windlass.schedule.Schedules;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code windlass schedules}. */
@Command(
        name = "schedules",
        description = "Shows, sets, pauses and triggers schedules, and imports crontabs.",
        addMethodSubcommands = false,
        footer = {
            "  windlass schedules set nightly --queue backup --cron '0 3 * * *' --zone Europe/Istanbul",
            "  windlass schedules show nightly"
        })
public record SchedulesCommand(Terminal terminal, Connection connection) {
    private static final int TICKS_SHOWN = 5;

    @Command(
            name = "list",
            description = "Lists schedules with their next times.",
            footer = "  windlass schedules list")
    void list(@Mixin Paging paging, @Mixin Format format) {
        Windlass windlass = connection.client();
        paging.print(windlass.schedules()::list, format, ScheduleView.table(), "There are no schedules.");
        warnIfNobodyFires(windlass);
    }

    @Command(
            name = "show",
            description = "Says when a schedule fires, and what happens if a run is slow, fails or is missed.",
            footer = "  windlass schedules show nightly")
    void show(@Parameters(paramLabel = "ID", description = "The schedule.") String id, @Mixin Format format) {
        Windlass windlass = connection.client();
        print(windlass, windlass.schedules().get(id), format);
    }

    @Command(
            name = "runs",
            description = "Lists a schedule's latest ticks, skipped and missed ones included.",
            footer = "  windlass schedules runs nightly")
    void runs(
            @Parameters(paramLabel = "ID", description = "The schedule.") String id,
            @Mixin Paging paging,
            @Mixin Format format) {
        paging.defaultLimit(Schedules.TICKS_KEPT);
        paging.print(
                (limit, cursor) -> connection.client().schedules().runs(id, limit, cursor),
                format,
                ScheduleView.ticks(),
                "It has had no ticks.");
    }

    @Command(
            name = "set",
            description = "Makes a schedule, or changes the fields that are named and keeps the others.",
            footer = {
                "  windlass schedules set nightly --queue backup --cron '0 3 * * *' --zone Europe/Istanbul",
                "  windlass schedules set poll --queue sync --every 5m --payload '{\"source\": \"crm\"}'",
                "  windlass schedules set nightly --start-within 2h"
            })
    void set(
            @Parameters(paramLabel = "ID", description = "The schedule.") String id,
            @Mixin ScheduleFlags flags,
            @Mixin Format format) {
        Windlass windlass = connection.client();
        Schedules schedules = windlass.schedules();
        ScheduleInfo current = find(windlass, id);
        Schedule edited = flags.read(id, current);
        print(windlass, current == null ? schedules.create(edited) : schedules.set(edited, current.version()), format);
    }

    @Command(
            name = "pause",
            description = "Stops a schedule's ticks. Runs that it has made go on.",
            footer = "  windlass schedules pause nightly")
    void pause(@Parameters(paramLabel = "ID", description = "The schedule.") String id, @Mixin Format format) {
        format.show(connection.client().schedules().pause(id), "Paused " + id + ".");
    }

    @Command(
            name = "resume",
            description = "Goes on from the next tick. Those that fell in the pause do not run.",
            footer = "  windlass schedules resume nightly")
    void resume(@Parameters(paramLabel = "ID", description = "The schedule.") String id, @Mixin Format format) {
        format.show(connection.client().schedules().resume(id), "Resumed " + id + ".");
    }

    @Command(
            name = "trigger",
            description = "Enqueues a run now, and prints its id.",
            footer = "  windlass schedules trigger nightly")
    void trigger(
            @Parameters(paramLabel = "ID", description = "The schedule.") String id,
            @Option(names = "--idempotency-key", paramLabel = "KEY", description = "Makes the command safe to repeat.")
                    @Nullable
                    String idempotencyKey,
            @Mixin Format format) {
        Enqueued run = connection.client().schedules().trigger(id, idempotencyKey);
        EnqueueCommand.warn(run, terminal);
        format.show(run, run.id());
    }

    @Command(
            name = "backfill",
            description = "Enqueues a run for each past tick in a range, whether or not it has had one.",
            footer = "  windlass schedules backfill nightly --from 2026-03-01T00:00:00Z --to 2026-03-08T00:00:00Z")
    void backfill(
            @Parameters(paramLabel = "ID", description = "The schedule.") String id,
            @Option(names = "--from", required = true, paramLabel = "TIME", description = "The start, included.")
                    String from,
            @Option(names = "--to", required = true, paramLabel = "TIME", description = "The end, included.") String to,
            @Option(names = "--idempotency-key", paramLabel = "KEY", description = "Makes the command safe to repeat.")
                    @Nullable
                    String idempotencyKey,
            @Option(names = "--dry-run", description = "Only prints how many runs it would enqueue.") boolean dryRun,
            @Mixin Format format) {
        Schedules schedules = connection.client().schedules();
        Instant start = Durations.parseTime("from", from);
        Instant end = Durations.parseTime("to", to);
        if (dryRun) {
            BackfillPreview preview = schedules.previewBackfill(id, start, end);
            String range = preview.runCount() == 0 ? "" : ", from " + preview.first() + " to " + preview.last();
            format.show(
                    preview,
                    "Would enqueue " + Text.count(preview.runCount(), "run") + " of " + id + range + " ("
                            + preview.zone() + ").");
            return;
        }
        List<Enqueued> runs = schedules.backfill(id, start, end, idempotencyKey);
        long addedCount = runs.stream().filter(run -> !run.duplicate()).count();
        format.show(Map.of("items", runs), "Enqueued " + Text.count(addedCount, "run") + " of " + id + ".");
    }

    @Command(
            name = "delete",
            description = "Deletes a schedule and its history. Runs that it has made go on.",
            footer = "  windlass schedules delete nightly")
    void delete(@Parameters(paramLabel = "ID", description = "The schedule.") String id, @Mixin Format format) {
        connection.client().schedules().delete(id);
        format.done("Deleted " + id + ".");
    }

    @Command(
            name = "import",
            description = {
                "Prints a windlass.yaml that behaves as a crontab did. Needs no Redis.",
                "Exits 1 if there are lines that it cannot translate, and lists them."
            },
            footer = {
                "  crontab -l | windlass schedules import - --zone Europe/Berlin > windlass.yaml",
                "  windlass schedules import /etc/crontab --zone UTC"
            })
    int importCrontab(
            @Parameters(paramLabel = "CRONTAB", description = "The file; - is standard input.") String file,
            @Option(
                            names = "--zone",
                            paramLabel = "ZONE",
                            description = "The machine's zone, for lines with no CRON_TZ.")
                    @Nullable
                    String zone,
            @Option(
                            names = "--system",
                            negatable = true,
                            description = "Whether a user's name comes before each command. Default: by the file.")
                    @Nullable
                    Boolean system)
            throws IOException {
        Crontab crontab;
        try (InputStream in = Input.open(file, terminal)) {
            crontab = Crontab.read(in, file, zone == null ? null : Cron.zone(zone), system);
        }
        CrontabYaml.of(crontab).forEach(terminal::line);
        crontab.notes().forEach(note -> terminal.note("note: " + note));
        crontab.skipped()
                .forEach(line -> terminal.note("windlass: line " + line.number() + " was left out: " + line.reason()));
        return crontab.skipped().isEmpty() ? Exit.DONE : Exit.FAILED;
    }

    private static @Nullable ScheduleInfo find(Windlass windlass, String id) {
        try {
            return windlass.schedules().get(id);
        } catch (NotFoundException e) {
            return null;
        }
    }

    private void print(Windlass windlass, ScheduleInfo schedule, Format format) {
        format.show(schedule, () -> {
            ScheduleView.show(schedule, terminal);
            ScheduleView.ticks()
                    .printBelow(
                            terminal,
                            windlass.schedules()
                                    .runs(schedule.id(), TICKS_SHOWN, null)
                                    .items());
        });
        warnIfNobodyFires(windlass);
    }

    private void warnIfNobodyFires(Windlass windlass) {
        if (!windlass.schedules().scheduler().alive()) {
            terminal.note("warning: no scheduler is alive, so nothing fires; start one with \"windlass scheduler\"");
        }
    }
}
