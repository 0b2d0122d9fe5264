package dev.windlass.cli.admin;

import dev.windlass.Windlass;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Progress;
import dev.windlass.cli.output.Terminal;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.spi.JobLines;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** Prints jobs as JSON Lines, for {@code jobs export} and {@code dlq export}. */
final class JobExport {
    private static final int JOBS_PER_PROGRESS_REPORT = 1000;

    @Option(names = "--json", hidden = true)
    boolean alwaysJson;

    private final Terminal terminal;
    private final Connection connection;

    JobExport(Terminal terminal, Connection connection) {
        this.terminal = terminal;
        this.connection = connection;
    }

    void print(List<String> ids, FilterFlags filters, Function<JobFilter, Stream<JobInfo>> streamMatches) {
        Windlass windlass = connection.client();
        List<String> namedIds = filters.named(windlass, ids);
        Stream<JobInfo> jobs = namedIds.isEmpty()
                ? streamMatches.apply(filters.read(windlass))
                : namedIds.stream().map(windlass.jobs()::get);
        Progress progress = new Progress(terminal);
        AtomicLong exportedCount = new AtomicLong();
        jobs.takeWhile(job -> terminal.hasReader()).forEach(job -> {
            terminal.line(JobLines.exported(job));
            if (exportedCount.incrementAndGet() % JOBS_PER_PROGRESS_REPORT == 0) {
                progress.tell("Exported " + exportedCount);
            }
        });
    }
}
