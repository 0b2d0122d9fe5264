package com.example;

import dev.windlass.Windlass;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.worker.WorkerBuilder;
import dev.windlass.worker.WorkerPlugin;

/** Adds the queue {@code greet} to the stock worker. The file in {@code META-INF/services} names this class. */
public final class Greetings implements WorkerPlugin {
    @JobQueue("greet")
    public record Greet(String name) implements Job {}

    @Override
    public void register(WorkerBuilder worker, Windlass windlass) {
        worker.handle(Greet.class, (job, attempt) -> attempt.result("Hello, " + job.name()));
    }
}
