package dev.windlass.worker.internal.runtime;

import dev.windlass.Windlass;
import dev.windlass.spi.DeclarationSync;
import dev.windlass.worker.internal.consume.WorkerConfig;
import dev.windlass.worker.internal.execute.HandlerRegistration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Stores a worker's queue settings and subscriptions in Redis, and stores them again when Redis may have lost them. */
public final class WorkerDeclarations {
    private final Windlass windlass;
    private final WorkerConfig config;
    private final Set<HandlerRegistration<?>> lostQueues = ConcurrentHashMap.newKeySet();
    private final AtomicLong connectionCount = new AtomicLong();
    private long declaredConnectionCount;

    public WorkerDeclarations(Windlass windlass, WorkerConfig config) {
        this.windlass = windlass;
        this.config = config;
    }

    public DeclarationSync startSync() {
        List<Runnable> declarations = new ArrayList<>();
        config.registrations().forEach(registration -> declarations.add(() -> declareQueue(registration)));
        declarations.add(this::declareSubscriptions);
        return DeclarationSync.start(declarations, windlass.checkRedis());
    }

    /** Thread-safe. */
    void markQueueLost(HandlerRegistration<?> registration) {
        lostQueues.add(registration);
    }

    /** Thread-safe. A new connection may be to a Redis that has restarted without its data. */
    void markReconnected() {
        connectionCount.incrementAndGet();
    }

    void redeclareLost() {
        for (HandlerRegistration<?> registration : List.copyOf(lostQueues)) {
            declareQueue(registration);
            lostQueues.remove(registration);
        }
        long currentCount = connectionCount.get();
        if (currentCount != declaredConnectionCount) {
            declareSubscriptions();
            declaredConnectionCount = currentCount;
        }
    }

    private void declareQueue(HandlerRegistration<?> registration) {
        windlass.queues().declare(registration.queue(), registration.options().settings(), config.owner());
    }

    private void declareSubscriptions() {
        config.subscriptions().forEach(windlass.subscriptions()::declare);
    }
}
