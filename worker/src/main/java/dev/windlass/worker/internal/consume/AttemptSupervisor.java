package dev.windlass.worker.internal.consume;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.error.MissingKeyException;
import dev.windlass.error.StorageException;
import dev.windlass.internal.util.Futures;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Outcome;
import dev.windlass.retry.RetryDecision;
import dev.windlass.retry.RetryPolicy;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.AttemptStateStore;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.worker.handler.AttemptListener;
import dev.windlass.worker.internal.execute.AttemptRunner;
import dev.windlass.worker.internal.execute.HandlerRegistration;
import dev.windlass.worker.internal.execute.RunningAttempt;
import dev.windlass.worker.loop.Timer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts one queue's attempts, enforces their timeouts, and turns their outcomes into reports. */
final class AttemptSupervisor {
    private static final Logger LOG = LoggerFactory.getLogger(AttemptSupervisor.class);
    private static final ThreadFactory HANDLER_THREADS =
            Thread.ofVirtual().name("windlass-handler").factory();

    private final WorkerContext context;
    private final boolean blocking;
    private final AttemptRunner<?> runner;
    private final PrefetchEstimator estimator;
    private final Consumer<AttemptReport> onReport;
    private final Set<Execution> executions = new HashSet<>();
    private final Set<String> loggedKeyErrors = new HashSet<>();
    private final AtomicInteger publishedCount = new AtomicInteger();
    private QueueSettings settings = QueueSettings.NONE;
    private RetryPolicy queuePolicy = new RetryPolicy(settings.maxAttempts(), settings.backoff());
    private Duration queueTimeout = settings.timeout();

    AttemptSupervisor(
            WorkerContext context,
            HandlerRegistration<?> registration,
            PrefetchEstimator estimator,
            Consumer<AttemptReport> onReport) {
        this.context = context;
        this.blocking = registration.isBlocking();
        this.runner = new AttemptRunner<>(
                registration,
                context.attemptServices().codec(),
                context.config().middleware());
        this.estimator = estimator;
        this.onReport = onReport;
    }

    void setQueueSettings(QueueSettings latest) {
        settings = latest;
        queuePolicy = new RetryPolicy(latest.maxAttempts(), latest.backoff());
        queueTimeout = latest.timeout();
    }

    int getRunningCount() {
        return executions.size();
    }

    /** The running count, for other threads. */
    int getPublishedCount() {
        return publishedCount.get();
    }

    /** The jobs whose handlers have not ended. */
    Stream<ClaimedJob> streamJobs() {
        return executions.stream().map(execution -> execution.attempt.job());
    }

    boolean hasUnstoppedAttempt() {
        return executions.stream().anyMatch(execution -> !execution.attempt.stopRequested());
    }

    void startAttempt(ClaimedJob job, long nowNanos) {
        if (job.record() != null && job.record().isEncrypted()) {
            postponeForMissingKey(job, context.store().createMissingKeyError(job.record()));
            return;
        }
        Execution execution = new Execution(job, nowNanos);
        executions.add(execution);
        publishedCount.setRelease(executions.size());
        if (execution.policy.maxAttempts() == 1 || job.hasSavedWork()) {
            execution.loadStateThenStart();
        } else {
            execution.startHandler();
        }
    }

    private void postponeForMissingKey(ClaimedJob job, MissingKeyException error) {
        if (loggedKeyErrors.add(error.getMessage())) {
            LOG.error(
                    "Postponing job {}, and every other job of its queue that needs this key: {}",
                    job.id(),
                    error.getMessage());
        }
        onReport.accept(AttemptReport.missingKey(job));
    }

    /** Stops each attempt for which {@code findReason} returns a reason. */
    void stopAttempts(Function<ClaimedJob, @Nullable Outcome> findReason) {
        for (Execution execution : List.copyOf(executions)) {
            Outcome reason = findReason.apply(execution.attempt.job());
            if (reason != null) {
                execution.stop(reason);
            }
        }
    }

    private void notifyListeners(AttemptListener.Ended event) {
        for (AttemptListener listener : context.listeners()) {
            try {
                listener.ended(event);
            } catch (Throwable e) {
                LOG.warn(
                        "An attempt listener failed for job {}", event.attempt().jobId(), e);
            }
        }
    }

    /** One attempt, from its claim until its report. */
    private final class Execution {
        private final RunningAttempt attempt;
        private final RetryPolicy policy;
        private final long startedAtNanos;
        private @Nullable Timer timer;
        private boolean ended;

        Execution(ClaimedJob job, long nowNanos) {
            policy = job.options().isEmpty() ? queuePolicy : job.retryPolicy(settings);
            attempt = new RunningAttempt(job, policy.maxAttempts(), context.attemptServices());
            startedAtNanos = nowNanos;
        }

        /** An at-most-once job starts only when its claim is durable, so that a failover cannot deliver it again. */
        void loadStateThenStart() {
            var store = context.store().openAttemptState(attempt.job(), attempt::stopRequested);
            CompletableFuture<Void> confirmed =
                    policy.maxAttempts() == 1 ? store.confirmClaim() : CompletableFuture.completedFuture(null);
            confirmed
                    .thenCompose(_ -> store.load())
                    .whenComplete((saved, error) -> context.postTask(() -> {
                        if (error != null && Futures.cause(error) instanceof MissingKeyException missingKey) {
                            deregister();
                            postponeForMissingKey(attempt.job(), missingKey);
                        } else if (error != null && isCorruption(Futures.cause(error))) {
                            // A requeued job would return to the head of the queue and fail in the same way for ever.
                            finish(Outcome.GaveUp.CORRUPT_STEPS);
                        } else if (error != null || attempt.stopRequested()) {
                            deregister();
                            onReport.accept(AttemptReport.unstarted(attempt.job()));
                        } else {
                            attempt.restoreState(saved);
                            startHandler();
                        }
                    }));
        }

        private static boolean isCorruption(Throwable error) {
            return !(error instanceof StorageException || error instanceof AttemptStateStore.StaleClaimException);
        }

        void startHandler() {
            if (blocking) {
                HANDLER_THREADS.newThread(this::runHandler).start();
            } else {
                runHandler();
            }
            Duration timeout = requireNonNullElse(attempt.job().options().timeout(), queueTimeout);
            if (!ended && !timeout.isZero()) {
                timer = context.loop().after(timeout, () -> stop(new Outcome.TimedOut(timeout)));
            }
        }

        private void runHandler() {
            runner.runAttempt(attempt, outcome -> {
                if (context.loop().inLoop()) {
                    finish(outcome);
                } else {
                    context.postTask(() -> finish(outcome));
                }
            });
        }

        void stop(Outcome reason) {
            if (attempt.requestStop(reason) && !ended) {
                cancelTimer();
                timer = context.loop().after(context.config().lease().multipliedBy(2), () -> {
                    LOG.error(
                            "The handler of job {} is stuck: it has ignored a stop signal ({}) for two leases",
                            attempt.jobId(),
                            reason.word());
                    context.stuckJobIds().add(attempt.jobId());
                });
            }
        }

        private void finish(Outcome outcome) {
            deregister();
            long nowNanos = System.nanoTime();
            long runNanos = nowNanos - startedAtNanos;
            estimator.recordRunTime(runNanos);
            RetryDecision verdict = policy.decide(outcome, attempt.number(), ThreadLocalRandom.current());
            long startedAt = context.store().toEpochMillis(startedAtNanos);
            long waitedMillis = Math.max(0, startedAt - attempt.job().dueAt());
            notifyListeners(new AttemptListener.Ended(attempt, outcome, verdict, waitedMillis, runNanos));
            onReport.accept(new AttemptReport(
                    attempt.job(), outcome, verdict, startedAt, context.store().toEpochMillis(nowNanos)));
        }

        private void deregister() {
            ended = true;
            cancelTimer();
            executions.remove(this);
            publishedCount.setRelease(executions.size());
            if (attempt.stopRequested()) {
                context.stuckJobIds().remove(attempt.jobId());
            }
        }

        private void cancelTimer() {
            if (timer != null) {
                timer.cancel();
            }
        }
    }
}
