package dev.windlass.bench.faults;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Work on other threads, none of whose failures goes unnoticed. */
final class Tasks implements AutoCloseable {
    interface Task {
        void run() throws Exception;
    }

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<Future<Boolean>> started = new ConcurrentLinkedQueue<>();

    void start(Task task) {
        started.add(threads.submit(() -> {
            task.run();
            return true;
        }));
    }

    /** Waits for every task, including those that tasks start. */
    void await() throws InterruptedException {
        for (Future<Boolean> task = started.poll(); task != null; task = started.poll()) {
            try {
                task.get();
            } catch (ExecutionException e) {
                throw new IllegalStateException("the run itself broke: " + e.getCause(), e);
            }
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
