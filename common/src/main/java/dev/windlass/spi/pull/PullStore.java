package dev.windlass.spi.pull;

import dev.windlass.internal.json.Validation;
import dev.windlass.internal.util.Ids;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Claims and reports for workers that pull over HTTP. All state is in Redis and in the tokens, so a report may go to
 * another process than its claim. No method blocks, concurrent calls share Redis calls, and the futures complete on an I/O
 * thread, so their callbacks must not block.
 */
public interface PullStore {
    /**
     * Completes as soon as there is at least one job, or with none after the request's wait time.
     *
     * @param abandoned ends the wait. Jobs that were being claimed at that moment are still returned
     */
    CompletableFuture<List<PulledJob>> claim(ClaimRequest request, CompletionStage<?> abandoned);

    /** Returns a result for each report, in order. After a failure it is safe to send the same reports again. */
    CompletableFuture<List<ReportResult>> report(List<? extends Report> reports);

    /** Writes the attempts that have been counted for the time series. */
    CompletableFuture<?> flushSeries();

    /** Returns the queue of a token, which is {@code JOB_ID.DATA.SIGNATURE}, or null if the token has another form. */
    static @Nullable String findQueue(String token) {
        int queueLength = token.lastIndexOf('.', token.lastIndexOf('.') - 1) - Ids.LENGTH - 1;
        String queue = queueLength > 0 && token.charAt(queueLength) == '_' ? token.substring(0, queueLength) : "";
        return Validation.isName(queue) ? queue : null;
    }
}
