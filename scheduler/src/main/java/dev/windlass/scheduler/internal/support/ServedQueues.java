package dev.windlass.scheduler.internal.support;

import dev.windlass.queue.WorkerInfo;
import dev.windlass.queue.Workers;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the queues that have a live worker. */
public final class ServedQueues {
    private ServedQueues() {}

    public static Set<String> listNames(Workers workers) {
        return workers.list().stream()
                .flatMap(worker -> worker.queues().stream())
                .map(WorkerInfo.Load::name)
                .collect(Collectors.toUnmodifiableSet());
    }
}
