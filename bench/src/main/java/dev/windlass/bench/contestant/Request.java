package dev.windlass.bench.contestant;

import org.jspecify.annotations.Nullable;

/**
 * A request of the {@code peers}, {@code growth} and {@code pull} suites.
 *
 * @param url where the handler posts each job, or null for a handler that does nothing
 */
public record Request(
        Operation operation,
        int jobCount,
        int concurrency,
        Shape shape,
        int delayMillis,
        @Nullable String url,
        Variation variation) {

    public static final Request STANDARD = new Request(Operation.RUN, 0, 100, Shape.PLAIN, 0, null, Variation.NONE);

    /** The longest duration of {@link Operation#RUN_COLD}. */
    public static final int COLD_RUN_MILLIS = 3000;

    /** What the contestant does. The response's value is 0 unless a constant says otherwise. */
    public enum Operation {
        ENQUEUE_BULK,
        ENQUEUE_SINGLY,
        /** Runs a backlog. This and {@link #ENQUEUE_AND_RUN} respond with the seconds until the last job has run. */
        RUN,
        /** Runs a backlog for at most {@link #COLD_RUN_MILLIS}, and responds with the jobs per second. */
        RUN_COLD,
        ENQUEUE_AND_RUN,
        /** Responds with the 99th percentile of the milliseconds from a job's due time to its start. */
        MEASURE_LATENESS,
        /** Starts an HTTP endpoint that enqueues, and responds with its port. */
        SERVE
    }

    /** The options of the jobs. {@code UNPACED} is for {@link Operation#MEASURE_LATENESS} with no pause between jobs. */
    public enum Shape {
        PLAIN,
        DELAYED,
        RETRIED,
        UNPACED,
        GROUPS,
        PRIORITIES,
        KEYS,
        ENCRYPTED
    }

    /**
     * Differences from the standard work. Peers support only {@code queueCount} and {@code payloadBytes}.
     *
     * @param payloadBytes 0 for the standard payload
     */
    public record Variation(boolean onLoop, int queueCount, int workerCount, int payloadBytes, int handlerMillis) {
        public static final Variation NONE = new Variation(false, 1, 1, 0, 0);
    }

    public Request withOperation(Operation operation, int jobCount) {
        return new Request(operation, jobCount, concurrency, shape, delayMillis, url, variation);
    }

    public Request withConcurrency(int concurrency) {
        return new Request(operation, jobCount, concurrency, shape, delayMillis, url, variation);
    }

    public Request withShape(Shape shape) {
        return new Request(operation, jobCount, concurrency, shape, delayMillis, url, variation);
    }

    public Request withDelayMillis(int delayMillis) {
        return new Request(operation, jobCount, concurrency, shape, delayMillis, url, variation);
    }

    public Request withUrl(String url) {
        return new Request(operation, jobCount, concurrency, shape, delayMillis, url, variation);
    }

    public Request withVariation(Variation variation) {
        return new Request(operation, jobCount, concurrency, shape, delayMillis, url, variation);
    }

    public Request withPayloadBytes(int payloadBytes) {
        return withVariation(new Variation(false, 1, 1, payloadBytes, 0));
    }

    public Request withQueuesAndWorkers(int queueCount, int workerCount) {
        return withVariation(new Variation(false, queueCount, workerCount, 0, 0));
    }
}
