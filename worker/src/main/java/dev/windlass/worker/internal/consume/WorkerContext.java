package dev.windlass.worker.internal.consume;

import dev.windlass.spi.ClientRuntime;
import dev.windlass.spi.worker.WorkerStore;
import dev.windlass.worker.handler.AttemptListener;
import dev.windlass.worker.internal.execute.RunningAttempt;
import dev.windlass.worker.loop.internal.EventLoop;
import dev.windlass.worker.spi.TransactionScope;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.LoggerFactory;

/**
 * The state that a worker's queues share.
 *
 * @param stuckJobIds the jobs whose handlers have ignored a stop signal
 * @param listeners may grow while the worker runs
 */
public record WorkerContext(
        WorkerConfig config,
        String workerId,
        WorkerStore store,
        EventLoop loop,
        RunningAttempt.Services attemptServices,
        SharedLimits limits,
        CallPacer pacer,
        Set<String> stuckJobIds,
        List<AttemptListener> listeners) {

    public static WorkerContext create(
            WorkerConfig config, String workerId, WorkerStore store, ClientRuntime runtime, EventLoop loop) {
        return new WorkerContext(
                config,
                workerId,
                store,
                loop,
                new RunningAttempt.Services(
                        runtime.codec(),
                        loop,
                        attempt -> store.openAttemptState(attempt.job(), attempt::stopRequested),
                        attempt -> runtime.openWorkflowStore(attempt.job(), attempt::stopRequested),
                        TransactionScope::requireNoTransaction),
                SharedLimits.create(config.maxConcurrency(), config.maxHeapBytes()),
                new CallPacer(System::nanoTime, loop::after),
                ConcurrentHashMap.newKeySet(),
                new CopyOnWriteArrayList<>(config.listeners()));
    }

    /** Queues a task on the loop, from any thread. The task is dropped if the worker has stopped. */
    public void postTask(Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException _) {
            LoggerFactory.getLogger(WorkerContext.class).debug("Dropped a task after the worker stopped");
        }
    }
}
