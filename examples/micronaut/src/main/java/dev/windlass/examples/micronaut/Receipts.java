package dev.windlass.examples.micronaut;

import dev.windlass.Windlass;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.worker.handler.Attempt;
import io.micronaut.context.annotation.Value;
import jakarta.inject.Singleton;

/** An ordinary bean, which both enqueues jobs and handles them. */
@Singleton
class Receipts {
    @JobQueue("send-receipt")
    record Send(long orderId) implements Job {}

    private final Windlass windlass;
    private final String sender;

    Receipts(Windlass windlass, @Value("${shop.sender}") String sender) {
        this.windlass = windlass;
        this.sender = sender;
    }

    /** Returns the job's id. */
    String request(long orderId) {
        return windlass.enqueue(new Send(orderId), options -> options.idempotencyKey("order-" + orderId))
                .id();
    }

    void send(Send job, Attempt attempt) {
        attempt.result("receipt " + job.orderId() + " from " + sender);
    }
}
