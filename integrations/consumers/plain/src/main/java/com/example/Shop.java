package com.example;

import dev.windlass.Windlass;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Attempt;
import java.time.Duration;

public final class Shop {
    @JobQueue("plain-receipt")
    public record Receipt(long order) implements Job {}

    static void send(Receipt receipt, Attempt attempt) {
        attempt.result("sent " + receipt.order());
    }

    public static void main(String[] args) throws Exception {
        try (Windlass windlass = Windlass.connect(System.getenv("WINDLASS_REDIS"));
                Worker worker = Worker.on(windlass).handle(Receipt.class, Shop::send).start()) {
            String id = windlass.enqueue(new Receipt(42)).id();
            System.out.println(windlass.jobs().awaitResult(id, String.class, Duration.ofMinutes(1)));
        }
    }
}
