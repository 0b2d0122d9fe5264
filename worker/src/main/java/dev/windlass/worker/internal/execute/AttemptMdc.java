package dev.windlass.worker.internal.execute;

import dev.windlass.worker.handler.Attempt;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Adds an attempt's fields to the thread's MDC. Closing restores the MDC, which also removes what a handler added. */
record AttemptMdc(@Nullable Map<String, String> previousEntries) implements AutoCloseable {
    static AttemptMdc open(Attempt attempt) {
        var scope = new AttemptMdc(MDC.getCopyOfContextMap());
        MDC.put("jobId", attempt.jobId());
        MDC.put("queue", attempt.queue());
        MDC.put("attempt", Integer.toString(attempt.number()));
        return scope;
    }

    @Override
    public void close() {
        if (previousEntries == null || previousEntries.isEmpty()) {
            MDC.clear();
        } else {
            MDC.setContextMap(previousEntries);
        }
    }
}
