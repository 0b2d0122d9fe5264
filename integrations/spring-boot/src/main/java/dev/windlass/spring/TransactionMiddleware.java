package dev.windlass.spring;

import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.handler.Middleware;
import dev.windlass.worker.spi.TransactionScope;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Makes the worker reject a step or a checkpoint inside a Spring transaction that can write. It needs spring-tx. */
final class TransactionMiddleware implements Middleware {
    @Override
    public void around(Object job, Attempt attempt, Attempt.Work next) throws Exception {
        TransactionScope.runWithDetector(TransactionMiddleware::isInWritableTransaction, next);
    }

    private static boolean isInWritableTransaction() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                && !TransactionSynchronizationManager.isCurrentTransactionReadOnly();
    }
}
