package dev.windlass.series;

/** Reads the time series that workers store in Redis. They lag by one heartbeat, and a chart costs one call. */
public interface Series {
    /** All queues together. */
    Chart chart(Window window);

    /** One queue. The chart is empty if the queue has run no job or does not exist. */
    Chart chart(String queue, Window window);
}
