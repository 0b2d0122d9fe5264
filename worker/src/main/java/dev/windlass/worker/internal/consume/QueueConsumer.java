package dev.windlass.worker.internal.consume;

import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.AckAndClaimRequest;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.WorkerSession;
import dev.windlass.worker.internal.execute.HandlerRegistration;
import dev.windlass.worker.loop.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One queue on one worker: makes the calls that {@link ClaimPlanner} plans, and starts the claimed jobs. It has one call in
 * flight, and attempts that end meanwhile are reported in the next. Methods run on the loop unless they are thread-safe.
 */
public final class QueueConsumer {
    private static final Logger LOG = LoggerFactory.getLogger(QueueConsumer.class);
    private static final int MAX_STARTS_PER_TASK = 256;

    private enum Phase {
        CONSUMING,
        DRAINING,
        STOPPED
    }

    private final WorkerContext context;
    private final HandlerRegistration<?> registration;
    private final int concurrency;
    private final Runnable onSettingsLost;
    private final WorkerSession session;
    private final Lease lease;
    private final RetryingSender sender;
    private final ClaimReservation reservation;
    private final AttemptSupervisor attempts;
    private final ReportBuffer reports;
    private final PrefetchBuffer prefetched = new PrefetchBuffer();
    private final PrefetchEstimator estimator = new PrefetchEstimator();
    private final Runnable advanceTask = this::advance;
    private final Runnable scheduleAdvanceTask = this::scheduleAdvance;
    private @Nullable Timer wakeTimer;
    private @Nullable Timer prefetchTimer;
    private Phase phase = Phase.CONSUMING;
    private QueueHints hints = QueueHints.INITIAL;
    private boolean advanceScheduled;
    private boolean callRequired;
    private boolean reconcileRequired;
    private boolean mayHaveJobs;
    private boolean callMayBeDelayed;
    private boolean callWasDelayed;
    private long callStartNanos;

    /** {@code onSettingsLost} runs when Redis lacks the queue settings that this worker declared. */
    public QueueConsumer(WorkerContext context, HandlerRegistration<?> registration, Runnable onSettingsLost) {
        this.context = context;
        this.registration = registration;
        this.onSettingsLost = onSettingsLost;
        concurrency = registration.options().concurrency();
        session = context.store()
                .openSession(
                        registration.queue(),
                        context.workerId(),
                        context.config().lease());
        lease = new Lease(session, context.config().lease(), () -> context.postTask(this::onLeaseAtRisk));
        sender = new RetryingSender(context, registration.queue());
        reservation = new ClaimReservation(context.limits(), registration.isBlocking(), scheduleAdvanceTask);
        attempts = new AttemptSupervisor(context, registration, estimator, this::onAttemptEnded);
        reports = new ReportBuffer(context.limits().suspectPermit());
        context.loop().retain();
    }

    /** For the renewal thread. */
    public void renewLeaseIfDue() {
        lease.renewIfDue();
    }

    /** The error of the latest call to Redis, if that call failed. Thread-safe. */
    public Optional<String> getLastError() {
        return sender.getLastError();
    }

    /** Thread-safe. */
    public WorkerInfo.Load getLoad() {
        int limit = registration.isBlocking()
                ? Math.min(concurrency, context.config().maxConcurrency())
                : concurrency;
        return new WorkerInfo.Load(registration.queue(), limit, attempts.getPublishedCount());
    }

    /** Calls Redis soon, whether or not the queue is known to have changed. */
    public void poll() {
        callRequired |= phase == Phase.CONSUMING || attempts.getRunningCount() > 0;
        mayHaveJobs = true;
        scheduleAdvance();
    }

    /** Claims no more jobs, and releases the loop once every claimed job is reported. */
    public void drain() {
        phase = Phase.DRAINING;
        // The queue may list this worker as idle, and has to wake a different worker from now on.
        callRequired = session.hasCalled();
        scheduleAdvance();
    }

    public void stopAttempts(Outcome reason) {
        attempts.stopAttempts(_ -> reason);
    }

    private void scheduleAdvance() {
        if (!advanceScheduled && phase != Phase.STOPPED) {
            advanceScheduled = true;
            context.postTask(advanceTask);
        }
    }

    /** Takes every action that the current state allows. Every event leads here. */
    private void advance() {
        advanceScheduled = false;
        requeueStalePrefetchedJobs();
        // Redis is the bottleneck, so its next call is sent before the prefetched jobs start.
        if (prefetched.size() > concurrency) {
            sendNextCall();
        }
        startPrefetchedJobs();
        sendNextCall();
        boolean active = sender.isBusy() || hasJobs();
        lease.setRequired(active);
        if (phase == Phase.DRAINING && !active) {
            phase = Phase.STOPPED;
            cancelTimer(wakeTimer);
            cancelTimer(prefetchTimer);
            context.loop().release();
        }
    }

    private boolean hasJobs() {
        return attempts.getRunningCount() > 0 || !prefetched.isEmpty() || !reports.isEmpty();
    }

    private boolean mayStartJobs(long nowNanos) {
        return phase == Phase.CONSUMING && lease.isValid(nowNanos);
    }

    /** Waits for the call in flight, which may claim later jobs that must not overtake the requeued jobs. */
    private void requeueStalePrefetchedJobs() {
        if (prefetched.isEmpty() || sender.isBusy()) {
            return;
        }
        long nowNanos = System.nanoTime();
        if (!mayStartJobs(nowNanos) || prefetched.getRemainingTime(nowNanos).isNegative()) {
            prefetched.requeueJobs(_ -> true, reports);
            estimator.reset();
        }
    }

    private void startPrefetchedJobs() {
        long nowNanos = System.nanoTime();
        int startableCount = mayStartJobs(nowNanos) ? Math.min(prefetched.size(), getFreePermits()) : 0;
        int grantedPermits = reservation.acquirePermits(Math.min(startableCount, MAX_STARTS_PER_TASK));
        for (int i = 0; i < grantedPermits; i++) {
            startAttempt(prefetched.removeFirst(), nowNanos);
        }
        if (grantedPermits == MAX_STARTS_PER_TASK) {
            scheduleAdvance();
        }
        if (!prefetched.isEmpty() && prefetchTimer == null && !sender.isBusy()) {
            prefetchTimer = context.loop().after(prefetched.getRemainingTime(nowNanos), () -> {
                prefetchTimer = null;
                scheduleAdvance();
            });
        }
    }

    private int getFreePermits() {
        return concurrency - attempts.getRunningCount();
    }

    /** A loop handler runs inline, so {@code batchStartNanos} is out of date for the jobs after the first. */
    private void startAttempt(ClaimedJob job, long batchStartNanos) {
        attempts.startAttempt(job, registration.isBlocking() ? batchStartNanos : System.nanoTime());
    }

    private void onAttemptEnded(AttemptReport report) {
        reports.addReport(report);
        reservation.recyclePermit();
        scheduleAdvance();
    }

    private void sendNextCall() {
        if (sender.isBusy()) {
            return;
        }
        if (reconcileRequired) {
            reconcileLeasedJobs();
            return;
        }
        ClaimPlanner.Plan plan = ClaimPlanner.planCall(getState(), reservation.getCapacity());
        if (plan.call()
                && callMayBeDelayed
                && phase == Phase.CONSUMING
                && !context.pacer().tryAcquire(scheduleAdvanceTask)) {
            plan = ClaimPlanner.Plan.NO_CALL;
            callWasDelayed = true;
        }
        reservation.applyPlan(plan, !prefetched.isEmpty() && getFreePermits() > 0);
        if (plan.call()) {
            var request = new AckAndClaimRequest(
                    reports.removeBatch(),
                    plan.permits(),
                    plan.prefetch(),
                    plan.suspect(),
                    phase != Phase.CONSUMING,
                    reservation.getMaxClaimBytes(),
                    callWasDelayed);
            callWasDelayed = false;
            callRequired = false;
            lease.setRequired(true);
            callStartNanos = System.nanoTime();
            sender.sendCall(
                    () -> ackAndClaim(request), reply -> onReply(request, reply), () -> onFailure(request.reports()));
        }
    }

    private ClaimPlanner.State getState() {
        return new ClaimPlanner.State(
                concurrency,
                attempts.getRunningCount(),
                prefetched.size(),
                reports.size(),
                estimator.expectedRunNanos(),
                callRequired,
                reports.precedesClaims(),
                phase != Phase.CONSUMING,
                mayHaveJobs,
                hints);
    }

    /** Records the renewal on the I/O thread, so that a busy loop does not make the lease appear expired. */
    private CompletableFuture<AckAndClaimRequest.Response> ackAndClaim(AckAndClaimRequest request) {
        long sentAtNanos = System.nanoTime();
        return session.ackAndClaim(request).thenApply(reply -> {
            lease.recordRenewal(sentAtNanos);
            return reply;
        });
    }

    /** Runs as the queue's one call in flight, so that no claim or report changes either side meanwhile. */
    private void reconcileLeasedJobs() {
        sender.sendCall(
                session::listLeasedJobs,
                leasedJobs -> {
                    new LeaseReconciler(registration.queue(), leasedJobs).reconcile(attempts, prefetched, reports);
                    reconcileRequired = false;
                    advance();
                },
                () -> onFailure(List.of()));
    }

    /** Returns whether to retry the call. */
    private boolean onFailure(List<AttemptReport> unsentReports) {
        reservation.releaseAfterFailure();
        if (phase != Phase.CONSUMING && unsentReports.isEmpty() && !hasJobs()) {
            callRequired = false;
            reconcileRequired = false;
            scheduleAdvance();
            return false;
        }
        return true;
    }

    private void onReply(AckAndClaimRequest request, AckAndClaimRequest.Response reply) {
        request.reports().forEach(report -> context.limits().releaseRecord(report.job()));
        logRejectedReports(request, reply.staleIds());
        if (reply.settings() != null) {
            applySettings(reply.settings());
        }
        context.pacer().recordRoundTrip(System.nanoTime() - callStartNanos);
        callMayBeDelayed = reply.idle() && !reply.urgent();
        hints = hints.afterReply(request, reply);
        mayHaveJobs = callRequired || !reply.idle();
        reconcileRequired =
                reply.diverged() || (!session.hasLease() && (!prefetched.isEmpty() || attempts.hasUnstoppedAttempt()));
        scheduleNextPoll(request, reply);
        acceptJobs(reply.jobs());
        advance();
    }

    /** The reports of short jobs lead to a call before the timer expires. */
    private void scheduleNextPoll(AckAndClaimRequest request, AckAndClaimRequest.Response reply) {
        Duration delay = reply.wakeIn();
        if (request.polling() && !reply.jobs().isEmpty()) {
            Duration pollDelay = context.pacer().getMaxDelay();
            delay = delay == null || pollDelay.compareTo(delay) < 0 ? pollDelay : delay;
        }
        cancelTimer(wakeTimer);
        wakeTimer = delay != null && phase == Phase.CONSUMING ? context.loop().after(delay, this::poll) : null;
    }

    private static void logRejectedReports(AckAndClaimRequest request, List<String> localIds) {
        if (!localIds.isEmpty()) {
            request.reports().stream()
                    .map(report -> report.job().id())
                    .filter(id -> localIds.contains(id.local()))
                    .forEach(id -> LOG.warn("Job {} was no longer leased to this worker when its attempt ended", id));
        }
    }

    /** The first jobs start with the reserved permits, and the rest enter the prefetch buffer. */
    private void acceptJobs(List<ClaimedJob> jobs) {
        long nowNanos = System.nanoTime();
        int startCount = reservation.commitClaim(jobs, mayStartJobs(nowNanos));
        for (int i = 0; i < jobs.size(); i++) {
            if (i < startCount) {
                startAttempt(jobs.get(i), nowNanos);
            } else {
                prefetched.addJob(jobs.get(i), nowNanos);
            }
        }
    }

    private void applySettings(QueueSettings settings) {
        attempts.setQueueSettings(settings);
        // Redis may have lost its data, including this worker's declaration.
        if (settings.named().isEmpty()
                && !registration.options().settings().named().isEmpty()) {
            onSettingsLost.run();
        }
    }

    private void onLeaseAtRisk() {
        if (!lease.isValid(System.nanoTime())) {
            stopAttempts(LeaseReconciler.LEASE_LOST);
        }
        if (attempts.getRunningCount() > 0) {
            callRequired = true;
            scheduleAdvance();
        }
    }

    private static void cancelTimer(@Nullable Timer timer) {
        if (timer != null) {
            timer.cancel();
        }
    }
}
