package dev.windlass.model;

import static dev.windlass.job.JobState.RUNNING;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.ScriptCall;
import dev.windlass.internal.store.attempt.RedisWorkerStore;
import dev.windlass.internal.util.Futures;
import dev.windlass.internal.util.Ids;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.retry.RetryDecision;
import dev.windlass.spi.worker.AckAndClaimRequest;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.AttemptStateStore;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.WorkerSession;
import dev.windlass.spi.worker.WorkerStore;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.RawQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A worker that does random things, and checks each answer against the model. Every exchange of its is sent twice. */
final class ModelWorker {
    private final World world;
    private final Model model;
    private final String name = Ids.next();
    private final WorkerStore store;
    private final WorkerSession claims;
    /** What it believes it holds. */
    private final List<ClaimedJob> held = new ArrayList<>();

    private @Nullable AckAndClaimRequest unanswered;
    private List<ClaimedJob> lastClaimed = List.of();
    private final List<ScriptCall> sentCalls = new ArrayList<>();
    private @Nullable ScriptCall lastClaimCall;
    private long sentAt;

    ModelWorker(World world) {
        this.world = world;
        this.model = world.model;
        store = new RedisWorkerStore(world.redis, call -> {
            sentCalls.add(call);
            return world.redis.send(call);
        });
        claims = store.openSession(world.queue, name, HandWorker.LEASE);
    }

    void work() {
        if (unanswered != null) {
            resend();
            return;
        }
        List<AttemptReport> reports = held.stream()
                .filter(job -> world.chance(world.finishShare))
                .map(this::randomReport)
                .toList();
        exchange(new AckAndClaimRequest(
                reports, world.oneOf(0, 1, 1, 2, 5), world.oneOf(0, 0, 3), world.chance(70), false));
        if (world.chance(85)) {
            resend();
        }
    }

    /** Lets all that it holds succeed, and takes more. */
    void drain() {
        resend();
        List<AttemptReport> reports = held.stream()
                .map(job -> report(job, new Outcome.Succeeded(null)))
                .toList();
        exchange(new AckAndClaimRequest(reports, 100, 0, true, false));
        resend();
    }

    void leaveDeletedQueue() {
        List<AttemptReport> reports = held.stream().map(this::randomReport).toList();
        assertThat(Futures.join(claims.ackAndClaim(new AckAndClaimRequest(reports, 0, 0, false, true)))
                        .staleIds())
                .hasSameSizeAs(reports);
    }

    void renew() {
        world.log(name + " renews");
        assertThat(Futures.join(claims.renew())).isEqualTo(!own().isEmpty());
        world.upkeep.renew(name);
        assertThat(Futures.join(claims.listLeasedJobs()))
                .isEqualTo(own().stream()
                        .collect(Collectors.toMap(
                                job -> job.id, job -> new WorkerSession.LeasedJob(job.token, job.cancelling))));
    }

    void saveStep() {
        if (held.isEmpty()) {
            return;
        }
        ClaimedJob claimed = world.oneOf(held);
        world.log(name + " saves a step of " + claimed.id());
        CompletableFuture<Void> saved =
                store.openAttemptState(claimed, () -> true).saveStep(Ids.next(), JsonText.NULL);
        ModelJob job = owned(claimed);
        if (job == null) {
            assertThatThrownBy(() -> Futures.join(saved)).isInstanceOf(AttemptStateStore.StaleClaimException.class);
        } else {
            Futures.join(saved);
            job.steps++;
            job.noted = true;
        }
    }

    /** An earlier call, held up in the network, arrives after a later one. */
    void sendStaleCall() {
        if (lastClaimCall != null && isOutcomeCached(lastClaimCall)) {
            world.log(name + " sends a stale call");
            ScriptCall call = lastClaimCall.numbered(lastClaimCall.sender(), lastClaimCall.number() - 1);
            assertThatThrownBy(() -> Futures.join(world.redis.send(call))).hasMessageContaining("STALE");
        }
    }

    private void exchange(AckAndClaimRequest exchange) {
        sentAt = model.now();
        unanswered = exchange;
        exchange.reports().forEach(report -> held.remove(report.job()));
        apply(exchange);
    }

    private void resend() {
        AckAndClaimRequest exchange = unanswered;
        unanswered = null;
        if (exchange == null) {
            return;
        }
        if (model.now() > sentAt && !isOutcomeCached(lastClaimCall)) {
            // So much later that the receipt has gone, it counts as a new call, whose reports are all too late.
            apply(exchange);
            return;
        }
        world.log(name + " resends");
        LuaTable response =
                Futures.join(world.redis.send(lastClaimCall)).messages("queues").getFirst();
        assertThat(Ids.split(response.text("ids")))
                .isEqualTo(lastClaimed.stream()
                        .filter(job -> owned(job) != null)
                        .map(job -> job.id().local())
                        .toList());
        world.upkeep.renew(name);
    }

    private void apply(AckAndClaimRequest exchange) {
        world.log(name + " asks for " + exchange.permits() + "+" + exchange.prefetch() + " and reports "
                + exchange.reports().stream()
                        .map(report -> report.job().id().local() + " " + report.verdict())
                        .toList());
        AckAndClaimRequest.Response reply = Futures.join(claims.ackAndClaim(exchange));
        lastClaimCall = sentCalls.getLast();
        world.log("  gets " + reply.jobs().stream().map(job -> job.id().local()).toList());
        assertThat(reply.staleIds())
                .containsExactlyInAnyOrderElementsOf(exchange.reports().stream()
                        .filter(report -> owned(report.job()) == null)
                        .map(report -> report.job().id().local())
                        .toList());
        world.upkeep.renew(name);
        // A success that lets a successor in is applied after the call's other reports.
        exchange.reports().stream()
                .filter(report -> owned(report.job()) != null)
                .sorted(Comparator.comparing(report -> report.verdict() instanceof RetryDecision.Succeed))
                .forEach(new Attempts(model)::finish);
        world.upkeep.run();
        new Attempts(model).start(name, exchange, reply);
        lastClaimed = reply.jobs();
        held.addAll(lastClaimed);
    }

    private boolean isOutcomeCached(ScriptCall call) {
        return RawQueue.read(world.windlass, call.scope()).hash("receipts").containsKey(call.sender());
    }

    private List<ModelJob> own() {
        return model.where(job -> job.is(RUNNING) && job.worker.equals(name));
    }

    private @Nullable ModelJob owned(ClaimedJob claimed) {
        ModelJob job = model.jobs.get(claimed.id().local());
        return job != null && job.is(RUNNING) && job.token.equals(claimed.token()) ? job : null;
    }

    private AttemptReport randomReport(ClaimedJob job) {
        Failure failure = Failure.of(world.oneOf("locked", "refused"));
        return switch (world.random.nextInt(12)) {
            case 0, 1 -> AttemptReport.unstarted(job);
            case 2, 3 -> report(job, new Outcome.Failed(failure, world.chance(30) ? world.someTime() : null));
            case 4 -> report(job, new Outcome.TimedOut(ofMinutes(1)));
            case 5 -> report(job, Outcome.GaveUp.permanently(failure));
            case 6 -> report(job, new Outcome.Snoozed(world.someTime(), world.chance(50)));
            case 7 -> report(job, new Outcome.Interrupted("shutdown", world.oneOf(Duration.ZERO, ofSeconds(1))));
            case 8 -> report(job, new Outcome.Cancelled());
            default -> report(job, new Outcome.Succeeded(world.chance(50) ? JsonText.parse("1") : null));
        };
    }

    private AttemptReport report(ClaimedJob job, Outcome outcome) {
        RetryDecision verdict = job.retryPolicy(model.settings).decide(outcome, job.failures() + 1, world.random);
        return new AttemptReport(job, outcome, verdict, model.now(), model.now());
    }
}
