package dev.windlass.cli.admin;

import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Exit;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.output.Text;
import dev.windlass.job.Erasure;
import dev.windlass.job.Jobs;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options and the work of {@code jobs erase}. */
final class JobErasure {
    @Option(names = "--tag", paramLabel = "TAG", required = true, description = "Exactly this tag.")
    String tag;

    @Option(names = "--queue", paramLabel = "QUEUE", description = "Only this queue's jobs.")
    @Nullable
    String queue;

    @Option(names = "--dry-run", order = 599, description = "Counts the jobs, and changes nothing.")
    boolean dryRun;

    @Mixin
    Confirmation confirmation;

    @Mixin
    Format format;

    private final Terminal terminal;
    private final Connection connection;

    JobErasure(Terminal terminal, Connection connection) {
        this.terminal = terminal;
        this.connection = connection;
    }

    /** Returns the exit code, which is a failure if a matching job remains. */
    int run() {
        Jobs jobs = connection.client().jobs();
        Predicate<String> queues = queue == null
                ? _ -> true
                : connection.client().queues().get(queue).name()::equals;
        if (!dryRun && confirmation.needed()) {
            Erasure preview = jobs.erase(tag, queues, true);
            confirmation.ask("Erase " + Text.count(preview.erased(), "job") + " (tag=" + tag + ")?");
        }
        Erasure erasure = jobs.erase(tag, queues, dryRun);
        format.show(erasure, summarize(erasure));
        if (erasure.stillRunning() > 0) {
            terminal.note("windlass: " + Text.count(erasure.stillRunning(), "handler")
                    + " had not returned in time, and can store nothing more");
        }
        erasure.failed()
                .forEach(id -> terminal.note("windlass: job \"" + id + "\" remains, because its status is corrupt;"
                        + " remove it with: windlass jobs delete --tag TAG"));
        return erasure.failed().isEmpty() ? Exit.DONE : Exit.FAILED;
    }

    private static String summarize(Erasure erasure) {
        String total = (erasure.dryRun() ? "Would erase " : "Erased ") + Text.count(erasure.erased(), "job") + ".";
        return erasure.erased() == 0
                ? total
                : total + " By queue: " + formatCounts(erasure.queues()) + ". By state: "
                        + formatCounts(erasure.states()) + ".";
    }

    private static String formatCounts(Map<String, Long> counts) {
        return counts.entrySet().stream()
                .map(count -> count.getKey() + " " + count.getValue())
                .collect(Collectors.joining(", "));
    }
}
