package com.example;

import dev.windlass.Windlass;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.spring.JobHandler;
import dev.windlass.spring.Recurring;
import dev.windlass.spring.TransactionalInbox;
import dev.windlass.spring.TransactionalOutbox;
import dev.windlass.worker.handler.Attempt;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.stereotype.Component;

@SpringBootApplication
public class Shop {
    @JobQueue("receipt")
    public record Receipt(long order) implements Job {}

    public static void main(String[] args) {
        SpringApplication.run(Shop.class, args);
    }

    /** Each tick enqueues a receipt: through the database if there is one, and otherwise directly. */
    @Component
    static class Receipts {
        private final Windlass windlass;
        private final TransactionalOutbox outbox;
        private final TransactionalInbox inbox;

        Receipts(Windlass windlass, ObjectProvider<TransactionalOutbox> outbox, ObjectProvider<TransactionalInbox> inbox) {
            this.windlass = windlass;
            this.outbox = outbox.getIfAvailable();
            this.inbox = inbox.getIfAvailable();
        }

        @Recurring(name = "order", every = "1s")
        public void order(Attempt attempt) {
            if (inbox == null) {
                windlass.enqueue(new Receipt(42));
            } else {
                inbox.once(attempt, () -> outbox.enqueue(new Receipt(43)));
            }
        }

        @JobHandler
        public void send(Receipt receipt) {
            System.out.println("sent " + receipt.order());
        }
    }
}
