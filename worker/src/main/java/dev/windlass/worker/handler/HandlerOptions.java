package dev.windlass.worker.handler;

import dev.windlass.internal.json.Validation;
import dev.windlass.queue.QueueSettings;
import java.util.function.UnaryOperator;

/**
 * How a worker runs one queue.
 *
 * @param concurrency how many of its jobs this worker runs at once
 * @param settings the queue settings that the worker declares as it starts
 */
public record HandlerOptions(int concurrency, QueueSettings settings) {
    public static final HandlerOptions DEFAULT = new HandlerOptions(100, QueueSettings.NONE);

    public HandlerOptions {
        Validation.range("concurrency", concurrency, 1, 100_000);
    }

    public HandlerOptions concurrency(int jobs) {
        return new HandlerOptions(jobs, settings);
    }

    public HandlerOptions settings(UnaryOperator<QueueSettings> change) {
        return new HandlerOptions(concurrency, change.apply(settings));
    }
}
