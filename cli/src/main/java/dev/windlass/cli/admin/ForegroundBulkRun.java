package dev.windlass.cli.admin;

import dev.windlass.cli.output.Progress;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.output.Text;
import dev.windlass.error.ConflictException;
import dev.windlass.job.BulkChange;
import dev.windlass.job.BulkChanges;
import dev.windlass.queue.Rate;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Executes a bulk change in this process and reports its progress. Ctrl-C stops the change before its next step. */
record ForegroundBulkRun(Terminal terminal, BulkChanges bulkChanges) {
    private static final long SHUTDOWN_TIMEOUT_SECONDS = 3;

    /** Returns the completed change, or throws a {@link ConflictException} if it was stopped or failed. */
    BulkChange run(String id, @Nullable Rate rate) {
        CompletableFuture<Boolean> returned = new CompletableFuture<>();
        AtomicBoolean shuttingDown = new AtomicBoolean();
        // The hook delays the exit until the step in flight and the stop are recorded.
        Thread hook = new Thread(
                () -> {
                    shuttingDown.set(true);
                    returned.completeOnTimeout(false, SHUTDOWN_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                            .join();
                },
                "windlass-bulk-stop");
        Runtime.getRuntime().addShutdownHook(hook);
        Progress progress = new Progress(terminal);
        try {
            BulkChange result = bulkChanges.run(id, rate, change -> {
                progress.tell(describeProgress(change));
                if (shuttingDown.get()) {
                    bulkChanges.stop(id);
                }
            });
            if (result.state() == BulkChange.State.STOPPED) {
                terminal.note(ActionLabel.of(result.action()).pastTense() + " " + Text.count(result.changed(), "job")
                        + " and then stopped. Run it again for the rest.");
            }
            return result.requireCompleted();
        } finally {
            returned.complete(true);
            if (!shuttingDown.get()) {
                Runtime.getRuntime().removeShutdownHook(hook);
            }
        }
    }

    static String describeProgress(BulkChange change) {
        return ActionLabel.of(change.action()).pastTense() + " " + change.changed() + " of " + change.matched();
    }
}
