package dev.windlass.spring;

import dev.windlass.jdbc.Outbox;
import dev.windlass.job.Job;
import dev.windlass.job.JobOptions;
import dev.windlass.job.Signal;
import java.util.function.UnaryOperator;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Enqueues jobs in the current Spring transaction, so that a job exists if and only if that commits. */
public final class TransactionalOutbox {
    private final Outbox outbox;
    private final CurrentTransaction transaction;
    private final TransactionSynchronization relayWakeup;

    TransactionalOutbox(Outbox outbox, CurrentTransaction transaction, Runnable wakeRelay) {
        this.outbox = outbox;
        this.transaction = transaction;
        this.relayWakeup = new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                wakeRelay.run();
            }
        };
    }

    /** As {@link Outbox#enqueue(Connection, Job)}. It is refused outside a transaction. */
    public String enqueue(Job job) {
        String id = transaction.call(connection -> outbox.enqueue(connection, job));
        wakeRelayAfterCommit();
        return id;
    }

    public String enqueue(Job job, UnaryOperator<JobOptions> options) {
        return enqueue(job.with(options));
    }

    /** As {@link Outbox#signal}. It is rejected outside a transaction. */
    public void signal(String jobId, Signal signal) {
        transaction.call(connection -> {
            outbox.signal(connection, jobId, signal);
            return true;
        });
        wakeRelayAfterCommit();
    }

    /** As {@link Outbox#signalByUniqueKey}. It is rejected outside a transaction. */
    public void signalByUniqueKey(String queue, String uniqueKey, Signal signal) {
        transaction.call(connection -> {
            outbox.signalByUniqueKey(connection, queue, uniqueKey, signal);
            return true;
        });
        wakeRelayAfterCommit();
    }

    private void wakeRelayAfterCommit() {
        TransactionSynchronizationManager.registerSynchronization(relayWakeup);
    }
}
