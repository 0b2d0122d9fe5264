package dev.windlass.trace;

import dev.windlass.job.JobOptions;
import dev.windlass.job.Origin;
import dev.windlass.retry.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Makes spans for a client and for the workers on it. With none in its {@code ClientOptions}, a client makes no spans,
 * and a job still carries a trace context that its {@link Origin} was given.
 */
public interface Tracing {
    /** A span that is the current one of the thread that started it, until that thread closes it. */
    interface Span extends AutoCloseable {
        /** Ends the span, from any thread, before or after it is closed. A failure of null means that all went well. */
        void end(@Nullable Failure failure);

        @Override
        void close();
    }

    /** Starts the span of an enqueue to a queue, of an event of a type, or with null of a batch. */
    Span enqueue(@Nullable String destination);

    /** Starts the span of an attempt, in the trace that its job came from. */
    Span attempt(String queue, String jobId, int number, Origin origin);

    /** A job's options with this thread's trace context, unless they have one already. */
    JobOptions inject(JobOptions options);
}
