package dev.windlass.worker;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.ConflictException;
import dev.windlass.error.QueueFullException;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobOptions;
import dev.windlass.job.JobState;
import dev.windlass.job.OnDuplicate;
import dev.windlass.job.Signal;
import dev.windlass.job.Signalled;
import dev.windlass.json.JsonText;
import dev.windlass.queue.QueueInfo;
import dev.windlass.retry.RetryPolicy;
import dev.windlass.worker.handler.Awaitable;
import dev.windlass.worker.handler.Child;
import dev.windlass.worker.handler.StepFailedException;
import dev.windlass.workflow.WorkflowInfo;
import dev.windlass.workflow.WorkflowInfo.WaitKind;
import dev.windlass.workflow.Workflows;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Sleeps, signals, the first of several, and a step's own retry policy. */
class WaitTest extends WorkflowRig {
    record Approval(int level) {}

    @Test
    void aSleepUsesNoAttemptAndRepeatsNoStep() {
        AtomicInteger stepCount = new AtomicInteger();
        String id = startParent((_, attempt) -> {
            attempt.step("before", stepCount::incrementAndGet);
            attempt.sleep("pause", ofMillis(300));
            attempt.result(attempt.number());
        });

        assertThat(awaitResult(id)).isEqualTo("1");
        assertThat(stepCount).hasValue(1);
        assertThat(Duration.between(job(id).createdAt(), job(id).finishedAt())).isGreaterThanOrEqualTo(ofMillis(290));
    }

    @Test
    void aSuspendedJobIsCountedListedAndDescribed() {
        String id = startParent((_, attempt) -> attempt.awaitSignal("approval", Approval.class, ofDays(3)));
        awaitState(id, JobState.SUSPENDED);

        assertThat(mail().counts()).isEqualTo(new QueueInfo.Counts(0, 0, 0, 0, 0, 1));
        assertThat(windlass.jobs().stream(JobFilter.ANY.state(JobState.SUSPENDED))
                        .map(JobInfo::id))
                .containsExactly(id);
        assertThat(windlass.workflows().get(id).waits())
                .containsExactly(new WorkflowInfo.Wait("approval", WaitKind.SIGNAL, job(id).runAt()));
    }

    @Test
    void catchingExceptionDoesNotSwallowASuspension() {
        String id = startParent((_, attempt) -> {
            try {
                attempt.result(attempt.awaitSignal("approval", Approval.class).level());
            } catch (Exception e) {
                attempt.step("refund", () -> completedTasks.add("refund"));
            }
        });
        awaitState(id, JobState.SUSPENDED);
        windlass.jobs().signal(id, "approval", new Approval(7));

        assertThat(awaitResult(id)).isEqualTo("7");
        assertThat(completedTasks).isEmpty();
    }

    @Test
    void catchingThrowableRunsNoLaterStep() {
        String id = startParent((_, attempt) -> {
            try {
                attempt.sleep("long", ofDays(1));
            } catch (Throwable _) {
                attempt.step("ship", () -> completedTasks.add("ship"));
            }
        });

        awaitState(id, JobState.SUSPENDED);
        assertThat(completedTasks).isEmpty();
    }

    @Test
    void keepsSignalsThatArriveBeforeTheFirstAttempt() {
        List<String> ids = new ArrayList<>(enqueue(5, Mail::new));
        ids.add(enqueue(options -> options.delay(ofMillis(300))));
        ids.add(enqueue(options -> options.group("tenant")));
        ids.add(enqueue(options -> options.priority(5)));
        for (String id : ids) {
            windlass.jobs().signal(id, "item", 1);
            windlass.jobs().signal(id, "item", 2);
        }

        start((_, attempt) -> attempt.result(
                List.of(attempt.awaitSignal("item", Integer.class), attempt.awaitSignal("item", Integer.class))));

        assertThat(ids.stream().map(this::awaitResult)).containsOnly("[1,2]");
        assertThat(mail().counts().total()).isZero();
    }

    @Test
    void keepsTheSignalOfASuccessorThatIsReplaced() {
        UnaryOperator<JobOptions> replacing =
                options -> options.uniqueKey("key").onDuplicate(OnDuplicate.REPLACE);
        start((mail, attempt) -> attempt.result(mail.n() + attempt.awaitSignal("item", Integer.class)));
        String holder = enqueue(replacing);
        awaitState(holder, JobState.SUSPENDED);
        String successor = enqueue(replacing);
        windlass.jobs().signal(successor, "item", 2);

        windlass.enqueue(new Mail(40), replacing);
        windlass.jobs().signal(holder, "item", 0);

        assertThat(awaitResult(successor)).isEqualTo("42");
    }

    @Test
    void aDeadlineEndsAWait() {
        start((_, attempt) -> attempt.sleep("long", ofDays(1)));

        assertThat(ended(enqueue(options -> options.deadline(ofMillis(500)))).reason())
                .isEqualTo("deadline-exceeded");
        assertThat(mail().counts()).isEqualTo(new QueueInfo.Counts(0, 0, 0, 0, 1));
    }

    @Test
    void keepsASignalThatArrivesWhileTheHandlerRuns() {
        String id = startParent((_, attempt) -> {
            attempt.step("request", () -> windlass.jobs().signal(attempt.jobId(), "approval", new Approval(3)));
            attempt.result(attempt.awaitSignal("approval", Approval.class).level());
        });

        assertThat(awaitResult(id)).isEqualTo("3");
    }

    @Test
    void aSignalAfterTheTimeoutDoesNotChangeTheDecision() {
        String id = startParent((_, attempt) -> {
            boolean approved = attempt.awaitSignal("approval", Approval.class, ofMillis(20))
                    .isPresent();
            attempt.awaitSignal("continue", Boolean.class);
            attempt.result(approved);
        });
        awaitWorkflow(id, info -> info.timers().size() == 2);
        windlass.jobs().signal(id, "approval", new Approval(1));
        windlass.jobs().signal(id, "continue", true);

        assertThat(awaitResult(id)).isEqualTo("false");
    }

    @Test
    void aReplayRestartsTheSignalWaitThatTheJobDiedOf() {
        AtomicReference<Duration> timeout = new AtomicReference<>(ofMillis(20));
        String id = startParent((_, attempt) ->
                attempt.result(attempt.awaitSignal("approval", Approval.class, requireNonNull(timeout.get()))
                        .orElseThrow(() -> attempt.giveUp("not approved"))));
        awaitState(id, JobState.DEAD);
        timeout.set(ofDays(1));

        windlass.dlq().replay(id);
        awaitState(id, JobState.SUSPENDED);
        windlass.jobs().signal(id, "approval", new Approval(2));

        assertThat(awaitResult(id)).isEqualTo("{\"level\":2}");
    }

    @Test
    void skipsASignalOfTheWrongType() {
        String id = startParent((_, attempt) ->
                attempt.result(attempt.awaitSignal("approval", Approval.class).level()));
        windlass.jobs().signal(id, "approval", List.of("yes"));
        windlass.jobs().signal(id, "approval", new Approval(4));

        assertThat(awaitResult(id)).isEqualTo("4");
        assertThat(job(id).log().getFirst().message()).startsWith("Skipped signal \"approval\"");
    }

    @Test
    void aRepeatedSignalByUniqueKeyDoesNotReachTheNextHolder() {
        start((_, attempt) -> attempt.result(attempt.awaitSignal("paid", Integer.class)));
        String first = enqueue(options -> options.uniqueKey("order-1"));
        Signal signal = Signal.of("paid", 9).withIdempotencyKey("payment-1");

        assertThat(windlass.jobs().signalByUniqueKey("mail", "order-1", signal)).isEqualTo(new Signalled(first, false));
        assertThat(awaitResult(first)).isEqualTo("9");
        String second = enqueue(options -> options.uniqueKey("order-1"));

        assertThat(windlass.jobs().signalByUniqueKey("mail", "order-1", signal)).isEqualTo(new Signalled(first, true));
        assertThat(windlass.jobs().signal(first, signal)).isEqualTo(new Signalled(first, true));
        assertThat(windlass.workflows().get(second).signals()).isEmpty();
        assertThatThrownBy(() -> windlass.jobs().signal(first, "paid", 1))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("is succeeded");
    }

    @Test
    void rejectsASignalBeyondTheBacklogUntilOneIsConsumed() {
        String id = enqueue();
        IntStream.range(0, Workflows.MAX_SIGNAL_BACKLOG)
                .forEach(index -> windlass.jobs().signal(id, "item", index));

        assertThatThrownBy(() -> windlass.jobs().signal(id, "item", 0))
                .isInstanceOf(QueueFullException.class)
                .hasMessageContaining("100 unconsumed signals");
        assertThat(windlass.workflows().get(id).signals()).hasSize(Workflows.MAX_SIGNAL_BACKLOG);

        start((_, attempt) -> attempt.result(
                attempt.awaitSignal("item", Integer.class) + attempt.awaitSignal("last", Integer.class)));
        awaitState(id, JobState.SUSPENDED);
        windlass.jobs().signal(id, "last", 5);
        assertThat(awaitResult(id)).isEqualTo("5");
    }

    @Test
    void theFirstOfSeveralStaysTheWinner() {
        String id = startParent((_, attempt) -> {
            Child<JsonText> slow = attempt.spawn("slow", new Task("blocked"));
            Awaitable winner = attempt.awaitFirst(
                    "race",
                    slow,
                    attempt.expectSignal("override", "override", Boolean.class, null),
                    attempt.startTimer("limit", ofMillis(20)));
            slow.cancel();
            attempt.awaitSignal("continue", Boolean.class);
            attempt.result(winner.name());
        });
        awaitState(awaitChildId(id, "slow"), JobState.CANCELLED);
        windlass.jobs().signal(id, "override", true);
        windlass.jobs().signal(id, "continue", true);

        assertThat(awaitResult(id)).isEqualTo("\"limit\"");
    }

    @Test
    void aNameThatIsUsedTwiceKillsTheJob() {
        String id =
                startParent((_, attempt) -> IntStream.range(0, 2).forEach(_ -> attempt.startTimer("same", ofDays(1))));

        assertThat(ended(id).error()).contains("\"same\" is used twice in one attempt");
    }

    @Test
    void aStepPolicyUsesNoAttemptOfTheJob() {
        AtomicInteger callCount = new AtomicInteger();
        start((_, attempt) -> attempt.result(attempt.step("charge", Integer.class, new RetryPolicy(3, AT_ONCE), () -> {
            if (callCount.incrementAndGet() < 3) {
                throw new IOException("refused");
            }
            return callCount.get();
        })));

        assertThat(awaitResult(enqueue(options -> options.maxAttempts(1)))).isEqualTo("3");
    }

    @Test
    void aStepThatExhaustsItsPolicyKillsTheJobAndIsTriedAgainByAReplay() {
        AtomicInteger callCount = new AtomicInteger();
        String id = startParent((_, attempt) -> attempt.step("charge", new RetryPolicy(2, AT_ONCE), () -> {
            if (callCount.incrementAndGet() <= 3) {
                throw new IOException("refused");
            }
        }));

        assertThat(ended(id).reason()).isEqualTo("attempts-exhausted");
        assertThat(job(id).error()).contains("step \"charge\" failed attempt 2: java.io.IOException: refused");
        windlass.dlq().replay(id);
        awaitResult(id);
        assertThat(callCount).hasValue(4);
    }

    @Test
    void aHandledStepFailureIsNotTriedAgain() {
        AtomicInteger callCount = new AtomicInteger();
        String id = startParent((_, attempt) -> {
            try {
                attempt.step("card", new RetryPolicy(1, AT_ONCE), () -> {
                    throw new IOException("refused " + callCount.incrementAndGet());
                });
            } catch (StepFailedException _) {
                attempt.sleep("before-invoice", ofMillis(1));
            }
        });

        awaitResult(id);
        assertThat(callCount).hasValue(1);
    }
}
