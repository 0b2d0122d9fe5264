package dev.windlass.worker;

import dev.windlass.Windlass;

/** Adds Java handlers to the stock worker, which finds implementations in its {@code --plugins} jars by ServiceLoader. */
@FunctionalInterface
public interface WorkerPlugin {
    /** The client is the worker's own, for handlers that enqueue. */
    void register(WorkerBuilder worker, Windlass windlass);
}
