package dev.windlass.model.workflow;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.windlass.Windlass;
import dev.windlass.error.ConflictException;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.workflow.OutboxStore;
import dev.windlass.job.Bulk;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.job.Page;
import dev.windlass.job.Signal;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.workflow.WorkflowSnapshot;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.MovableClock;
import dev.windlass.testing.RawQueue;
import dev.windlass.workflow.ChildInfo;
import dev.windlass.workflow.ChildState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** One seeded run on two real queues. The simulation delivers the outboxes itself: late, repeatedly and out of order. */
final class Simulation {
    private record Attempt(ModelHandler handler, WorkflowSnapshot snapshot) {}

    private final Windlass windlass;
    private final MovableClock clock;
    private final FaultyProxy proxy;
    private final Random random;
    private final Set<String> covered;
    private final List<String> queues;
    private final OutboxStore outboxes;
    private final Map<String, HandWorker> workers = new HashMap<>();
    private final Map<String, ModelJob> jobs = new LinkedHashMap<>();
    private final List<Attempt> attempts = new ArrayList<>();
    private final List<OutboxStore.Entries> takenEntries = new ArrayList<>();
    private final List<String> log = new ArrayList<>();

    Simulation(Windlass windlass, MovableClock clock, FaultyProxy proxy, int seed, Set<String> covered) {
        this.windlass = windlass;
        this.clock = clock;
        this.proxy = proxy;
        this.covered = covered;
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        queues = List.of("seed-" + seed + "-a", "seed-" + seed + "-b");
        ScriptExecutor redis = RedisClientRuntime.of(windlass.runtime()).redis();
        redis.setOutboxListener(_ -> {});
        outboxes = new OutboxStore(redis);
        for (String queue : queues) {
            windlass.queues().update(queue, QueueSettings.NONE.groupMaxRunning(1));
            workers.put(queue, new HandWorker(windlass, queue));
        }
    }

    void run(int stepCount) {
        try {
            for (int step = 0; step < stepCount; step++) {
                performOperation();
            }
            drain();
        } catch (AssertionError | RuntimeException e) {
            List<String> latest = log.subList(Math.max(0, log.size() - 60), log.size());
            throw new AssertionError(queues + " " + e.getMessage() + "\nafter\n" + String.join("\n", latest), e);
        }
    }

    private void performOperation() {
        if (isChosen(2)) {
            proxy.dropNextReplyTo("{" + chooseQueue() + "}");
        }
        int dice = random.nextInt(100);
        if (dice < 7 || jobs.isEmpty()) {
            addJob(windlass.enqueue(NewJob.of(chooseQueue(), 0)).id(), 0);
        } else if (dice < 24) {
            claimJobs(chooseQueue(), 2);
        } else if (dice < 56 && !attempts.isEmpty()) {
            finishAttempt(attempts.remove(random.nextInt(attempts.size())), false);
        } else if (dice < 72) {
            deliverEntries(chooseQueue());
        } else if (dice < 76 && !takenEntries.isEmpty()) {
            outboxes.deliver(takenEntries.get(random.nextInt(takenEntries.size())))
                    .join();
            cover("repeated delivery");
        } else if (dice < 80) {
            workers.values().forEach(worker -> worker.claims().renew().join());
            clock.advance(ofSeconds(2));
        } else if (dice < 97) {
            changeJob();
            checkCompensationsHaveNotStartedEarly();
        } else {
            checkQuiescentState();
        }
    }

    private void claimJobs(String queue, int count) {
        for (ClaimedJob claim : workers.get(queue).claim(count)) {
            log.add("claim " + claim.id());
            var store = windlass.runtime().openWorkflowStore(claim, () -> false);
            var handler =
                    new ModelHandler(this, requireNonNull(jobs.get(claim.id().toString())), claim, store);
            attempts.add(new Attempt(handler, handler.checkClaim()));
        }
    }

    private void finishAttempt(Attempt attempt, boolean draining) {
        ModelHandler handler = attempt.handler();
        if (!draining && isChosen(20)) {
            sendSignal(handler.job());
        }
        Outcome outcome = handler.chooseOutcome(attempt.snapshot(), draining);
        log.add("finish " + handler.job() + " " + outcome.word() + " " + handler.job().wait);
        assertThat(workers.get(handler.claim().id().queue())
                        .finish(List.of(handler.claim()), outcome)
                        .staleIds())
                .isEmpty();
        ModelJob job = handler.job();
        job.succeeded = outcome instanceof Outcome.Succeeded;
        if (job.wait != null && job.wait.signal() && job.signalCount > job.seenSignalCount) {
            assertThat(observeStates().get(job.id))
                    .as("%s, which got a signal while it ran", job)
                    .isNotEqualTo(JobState.SUSPENDED);
            cover("signalled while running");
        }
    }

    /** Takes the next entries, and may stop before delivering them or before acknowledging them, as a crash would. */
    private void deliverEntries(String queue) {
        for (OutboxStore.Entries entries :
                outboxes.takeForRelay(queue, Map.of(), Set.of(), true).join().streams()) {
            takenEntries.add(entries);
            if (isChosen(85)) {
                log.add("deliver " + queue + " to " + entries.target());
                outboxes.deliver(entries).join();
                if (isChosen(80)) {
                    outboxes.takeForRelay(queue, Map.of(entries.target(), entries.getLastSequence()), Set.of(), true)
                            .join();
                }
            }
        }
    }

    /** A compensation's entry says that it has started before any message has been delivered. */
    private void checkCompensationsHaveNotStartedEarly() {
        Map<String, JobState> states = observeStates();
        for (ModelJob job : jobs.values()) {
            if (!job.compensations.isEmpty()
                    && job.hasEnded
                    && job.streamChildren().anyMatch(child -> !child.hasEnded)) {
                assertThat(windlass.workflows().get(job.id).compensations())
                        .as("the compensations of %s, which is %s", job, states.get(job.id))
                        .allMatch(compensation -> compensation.jobId() == null);
                cover("compensation waited for children");
            }
        }
    }

    private void changeJob() {
        Map<String, JobState> states = observeStates();
        List<ModelJob> candidates = jobs.values().stream()
                .filter(job -> states.containsKey(job.id)
                        && states.get(job.id) != JobState.SUCCEEDED
                        && states.get(job.id) != JobState.CANCELLED)
                .toList();
        ModelJob job = candidates.isEmpty() ? null : candidates.get(random.nextInt(candidates.size()));
        if (job == null) {
            return;
        }
        log.add("change " + job + " " + states.get(job.id));
        if (states.get(job.id) == JobState.DEAD) {
            replayOrRestart(job);
        } else if (isChosen(25)) {
            windlass.jobs().cancel(job.id);
        } else {
            sendSignal(job);
        }
    }

    private void sendSignal(ModelJob job) {
        Signal signal = Signal.of("go", 1).withIdempotencyKey("key-" + job.signalCount++);
        assertThat(windlass.jobs().signal(job.id, signal).duplicate()).isFalse();
        assertThat(windlass.jobs().signal(job.id, signal).duplicate()).isTrue();
    }

    private void replayOrRestart(ModelJob job) {
        job.wait = null;
        if (!job.compensations.isEmpty()) {
            assertThatThrownBy(() -> windlass.dlq().replay(job.id)).hasMessageContaining("compensat");
            restartIfCompensated(job);
        } else if (job.depth == 0 && isChosen(50)) {
            restart(job);
        } else {
            replay(job);
        }
    }

    private void replay(ModelJob job) {
        try {
            windlass.dlq().replay(job.id);
            cover("replayed");
        } catch (ConflictException e) {
            assertThat(e).hasMessageContaining("the parent of job");
        }
    }

    private void restartIfCompensated(ModelJob job) {
        checkQuiescentState();
        Map<String, JobState> states = observeStates();
        if (job.depth == 0 && !hasUnfinishedJob(job.compensations.stream(), states)) {
            restart(job);
        }
    }

    private void restart(ModelJob job) {
        windlass.dlq().restart(job.id);
        job.batches.clear();
        job.compensations.clear();
        job.signalCount = 0;
        cover("restarted");
    }

    /** The state of each job that exists, from the raw keys. */
    Map<String, JobState> observeStates() {
        Map<String, JobState> states = new HashMap<>();
        for (String queue : queues) {
            RawQueue raw = RawQueue.read(windlass, queue);
            raw.owners("records").forEach(id -> states.put(queue + "_" + id, JobState.WAITING));
            raw.hash("status")
                    .forEach((id, status) -> states.put(
                            queue + "_" + id,
                            JobState.parse(LuaTable.unpack(status).text("state"))));
            raw.hash("running").keySet().forEach(id -> states.put(queue + "_" + id, JobState.RUNNING));
            assertThat(raw.counters().message("counts").number("suspended"))
                    .isEqualTo(raw.members("suspended").size());
        }
        states.forEach((id, state) -> requireNonNull(jobs.get(id), id).hasEnded |= state.finished());
        return states;
    }

    /** Once every message is delivered, each parent knows its children's states, and no job waits for what has happened. */
    private void checkQuiescentState() {
        log.add("deliver all");
        while (outboxes.drain(queues.get(0)) || outboxes.drain(queues.get(1))) {
            log.add("deliver what that caused");
        }
        Map<String, JobState> states = observeStates();
        for (ModelJob job : jobs.values()) {
            if (!job.batches.isEmpty()) {
                assertThat(windlass.workflows()
                                .listChildren(job.id, null, null, Page.MAX_LIMIT, null)
                                .items())
                        .extracting(ChildInfo::id, ChildInfo::state)
                        .containsExactlyElementsOf(job.streamChildren()
                                .map(child -> tuple(child.id, getReportedState(child, states)))
                                .toList());
            }
            if (states.get(job.id) == JobState.SUSPENDED && job.wait != null) {
                assertThat(
                                job.wait.batch() != null
                                        ? hasUnfinishedJob(job.wait.batch().children().stream(), states)
                                        : job.signalCount == job.seenSignalCount)
                        .as("%s still has a reason to wait", job)
                        .isTrue();
            }
        }
    }

    /** A job's end is reported only when its own children and compensations have ended. */
    private static ChildState getReportedState(ModelJob job, Map<String, JobState> states) {
        JobState state = states.getOrDefault(job.id, JobState.WAITING);
        Stream<ModelJob> dependents = Stream.concat(
                job.streamChildren(), job.compensations.stream().filter(compensation -> !compensation.hasEnded));
        boolean isOver = state == JobState.SUCCEEDED || (state.finished() && !hasUnfinishedJob(dependents, states));
        return isOver ? ChildState.valueOf(state.name()) : ChildState.UNFINISHED;
    }

    private static boolean hasUnfinishedJob(Stream<ModelJob> candidates, Map<String, JobState> states) {
        return candidates.anyMatch(job -> getReportedState(job, states) == ChildState.UNFINISHED);
    }

    /** Runs every job to its end, checks that each was created once, and lets retention pass. */
    private void drain() {
        for (int round = 0; round == 0 || !observeStates().values().stream().allMatch(JobState::finished); round++) {
            assertThat(round).as("rounds of draining").isLessThan(50);
            queues.forEach(queue -> claimJobs(queue, 100));
            attempts.forEach(attempt -> finishAttempt(attempt, true));
            attempts.clear();
            observeStates().forEach((id, state) -> {
                if (state == JobState.SUSPENDED
                        && requireNonNull(jobs.get(id).wait).signal()) {
                    windlass.jobs().signal(id, "go", jobs.get(id).signalCount++);
                }
            });
            checkQuiescentState();
        }
        Map<String, JobState> states = observeStates();
        for (ModelJob job : jobs.values()) {
            assertThat(job.compensations)
                    .as("the compensations of %s", job)
                    .allMatch(compensation -> states.containsKey(compensation.id) != job.succeeded);
        }
        assertThat(queues.stream()
                        .mapToLong(queue -> RawQueue.read(windlass, queue)
                                .counters()
                                .message("totals")
                                .number("enqueued"))
                        .sum())
                .isEqualTo(states.size());
        checkNothingIsLeft();
    }

    private void checkNothingIsLeft() {
        queues.forEach(queue -> windlass.dlq().delete(JobFilter.ANY.queue(queue), Bulk.NOW));
        windlass.runtime().flushOutboxes();
        clock.advance(ofDays(8));
        for (String queue : queues) {
            windlass.queues().runMaintenance(queue);
            assertThat(RawQueue.read(windlass, queue).leftovers()).isSubsetOf("deliveries");
        }
    }

    ModelJob addJob(String id, int depth) {
        log.add("add " + id);
        jobs.put(id, new ModelJob(id, depth));
        return jobs.get(id);
    }

    String chooseQueue() {
        return queues.get(random.nextInt(queues.size()));
    }

    boolean isChosen(int percent) {
        return random.nextInt(100) < percent;
    }

    void cover(String event) {
        covered.add(event);
    }
}
