package dev.windlass.cli.admin;

import dev.windlass.cli.output.Details;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.output.Text;
import dev.windlass.cron.Cron;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Validation;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code windlass cron}. */
@Command(
        name = "cron",
        description = "Says a cron expression in words, and lists its next times. Needs no Redis.",
        footer = {
            "  windlass cron '0 3 * * MON-FRI' --zone Europe/Istanbul",
            "  windlass cron '30 2 * * *' --zone Europe/Berlin --after 2030-03-30T00:00:00Z --count 3"
        })
public final class CronCommand implements Runnable {
    private static final int MOST = 10_000;

    @Parameters(paramLabel = "EXPRESSION", description = "Five fields, or six with the second first, in quotes.")
    String expression;

    @Option(names = "--zone", paramLabel = "ZONE", description = "An IANA zone. Default: UTC.")
    String zone = "UTC";

    @Option(names = "--after", paramLabel = "TIME", description = "Lists the times after this one. Default: now.")
    @Nullable
    String after;

    @Option(names = "--count", paramLabel = "N", description = "How many times to list. Default: 5.")
    int count = 5;

    @Mixin
    Format format;

    private final Terminal terminal;

    record Report(String description, List<OffsetDateTime> next) {}

    CronCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        Cron cron = Cron.of(expression, Cron.zone(zone));
        cron.checkUnambiguous();
        Instant from = after == null ? Instant.now() : Durations.parseTime("after", after);
        List<OffsetDateTime> next = Stream.iterate(
                        cron.next(from),
                        Optional::isPresent,
                        time -> cron.next(time.orElseThrow().toInstant()))
                .limit(Validation.range("count", count, 1, MOST))
                .map(time -> time.orElseThrow().toOffsetDateTime())
                .toList();
        format.show(
                new Report(cron.describe(), next),
                () -> new Details()
                        .add("Fires", cron.describe() + " (" + cron.zone() + ")")
                        .add("Next", ScheduleView.times(next))
                        .add("Clock changes", Text.wrap(cron.describeClockChanges(from)))
                        .print(terminal));
    }
}
