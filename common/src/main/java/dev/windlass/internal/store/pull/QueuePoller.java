package dev.windlass.internal.store.pull;

import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.util.Timers;
import dev.windlass.spi.pull.ClaimRequest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One process's pending claims on one queue, which it serves in order of arrival with one call in flight. To Redis, all of them
 * are one idle worker, so a long poll that arrives while the queue is idle makes no call. Thread-safe.
 */
final class QueuePoller {
    private static final int MAX_CLAIMS_PER_CALL = 64;
    private static final long MAX_REPOLL_DELAY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final class PendingClaim {
        final ClaimRequest request;
        final CompletableFuture<Optional<ClaimSession.Grant>> result = new CompletableFuture<>();
        boolean inFlight;
        boolean abandoned;

        PendingClaim(ClaimRequest request) {
            this.request = request;
        }
    }

    /** A call in flight. If it finds no claimable job, the claims that were {@code overdue} when it was sent get none. */
    private record Call(List<PendingClaim> claims, List<PendingClaim> overdue) {}

    private final ClaimSession session;
    private final Set<PendingClaim> pendingClaims = new LinkedHashSet<>();
    /** The pending claims whose wait time is over. */
    private final Set<PendingClaim> overdueClaims = new HashSet<>();

    private @Nullable Future<?> wakeTimer;
    private boolean callInFlight;
    private boolean callRequired;
    private boolean woken;
    /** Whether the queue has nothing to claim, and will send a notification when it has. */
    private boolean idle;

    private boolean hasSuspects;
    private boolean closed;
    private long lastTimeoutNanos = System.nanoTime() - MAX_REPOLL_DELAY_NANOS;

    QueuePoller(ClaimSession session) {
        this.session = session;
    }

    CompletableFuture<Optional<ClaimSession.Grant>> claim(ClaimRequest request, CompletionStage<?> abandoned) {
        PendingClaim claim = new PendingClaim(request);
        addClaim(claim);
        if (request.waitTime().isPositive()) {
            Future<?> timer = Timers.after(request.waitTime().toNanos(), () -> endWait(claim, false));
            claim.result.whenComplete((_, _) -> timer.cancel(false));
        }
        abandoned.thenRun(() -> endWait(claim, true));
        return claim.result;
    }

    private synchronized void addClaim(PendingClaim claim) {
        // A worker that has just started should not depend on an earlier registration, which Redis may have lost.
        boolean continuesWait =
                !pendingClaims.isEmpty() || System.nanoTime() - lastTimeoutNanos < MAX_REPOLL_DELAY_NANOS;
        pendingClaims.add(claim);
        if (claim.request.waitTime().isZero()) {
            overdueClaims.add(claim);
        }
        // A claim that does not wait must see a job whose notification is still in transit.
        callRequired |= !(idle && continuesWait)
                || hasSuspects
                || claim.request.waitTime().isZero();
        sendCallIfRequired();
    }

    private void endWait(PendingClaim claim, boolean abandoned) {
        synchronized (this) {
            claim.abandoned |= abandoned;
            lastTimeoutNanos = abandoned ? lastTimeoutNanos : System.nanoTime();
            if (pendingClaims.contains(claim) && (claim.inFlight || !(idle || abandoned))) {
                overdueClaims.add(claim);
                callRequired = true;
                sendCallIfRequired();
                return;
            }
            if (!removeClaim(claim)) {
                return;
            }
        }
        claim.result.complete(Optional.empty());
    }

    private boolean removeClaim(PendingClaim claim) {
        overdueClaims.remove(claim);
        return pendingClaims.remove(claim);
    }

    /** Handles a notification that the queue has work. The queue no longer lists this process as idle. */
    synchronized void wake() {
        idle = false;
        woken = true;
        poll();
    }

    /** Calls Redis soon, whether or not the queue is known to have changed. */
    synchronized void poll() {
        callRequired = true;
        sendCallIfRequired();
    }

    /** The ids of the workers that have a pending claim. */
    synchronized List<String> listWaitingWorkers() {
        return pendingClaims.stream().map(claim -> claim.request.workerId()).toList();
    }

    /** Stops polling, unless a claim or a call is pending. Returns whether it has stopped. */
    synchronized boolean closeIfUnused() {
        closed = pendingClaims.isEmpty() && !callInFlight;
        return closed;
    }

    private void sendCallIfRequired() {
        if (callInFlight || !callRequired || (closed && pendingClaims.isEmpty())) {
            return;
        }
        Call call = new Call(selectClaims(), List.copyOf(overdueClaims));
        var request = new ClaimSession.Request(
                call.claims().stream().map(claim -> claim.request).toList(),
                pendingClaims.size() > overdueClaims.size(),
                woken && pendingClaims.isEmpty());
        callInFlight = true;
        callRequired = false;
        woken = false;
        session.send(request).whenComplete((response, error) -> {
            // A claim's callbacks run without the lock.
            (error == null ? applyResponse(call, response) : failClaims(error)).forEach(Runnable::run);
        });
    }

    private List<PendingClaim> selectClaims() {
        List<PendingClaim> claims = new ArrayList<>();
        int jobCount = 0;
        for (PendingClaim claim : pendingClaims) {
            jobCount += claim.request.maxJobs();
            if (jobCount > ScriptExecutor.BATCH || claims.size() == MAX_CLAIMS_PER_CALL) {
                break;
            }
            claim.inFlight = true;
            claims.add(claim);
        }
        return claims;
    }

    /** Returns the actions that complete claims. */
    private synchronized List<Runnable> applyResponse(Call call, ClaimSession.Response response) {
        List<Runnable> completions = new ArrayList<>();
        boolean granted = false;
        for (int i = 0; i < call.claims().size(); i++) {
            PendingClaim claim = call.claims().get(i);
            Optional<ClaimSession.Grant> grant =
                    Optional.ofNullable(response.grants().get(i));
            claim.inFlight = false;
            granted |= grant.isPresent();
            if (grant.isPresent() || claim.abandoned) {
                removeClaim(claim);
                completions.add(() -> claim.result.complete(grant));
            }
        }
        for (PendingClaim claim : response.claimable() ? List.<PendingClaim>of() : call.overdue()) {
            if (removeClaim(claim)) {
                completions.add(() -> claim.result.complete(Optional.empty()));
            }
        }
        idle = response.idle() && !woken;
        hasSuspects = response.suspects();
        callRequired |= !pendingClaims.isEmpty() && (response.claimable() || (hasSuspects && granted));
        if (wakeTimer != null) {
            wakeTimer.cancel(false);
        }
        wakeTimer = response.wakeIn() == null
                ? null
                : Timers.after(TimeUnit.NANOSECONDS.convert(response.wakeIn()), this::poll);
        callInFlight = false;
        sendCallIfRequired();
        return completions;
    }

    /** Fails every pending claim, since the next call would fail in the same way. */
    private synchronized List<Runnable> failClaims(Throwable error) {
        List<Runnable> completions = pendingClaims.stream()
                .<Runnable>map(claim -> () -> claim.result.completeExceptionally(error))
                .toList();
        pendingClaims.clear();
        overdueClaims.clear();
        idle = false;
        callRequired = false;
        callInFlight = false;
        return completions;
    }
}
