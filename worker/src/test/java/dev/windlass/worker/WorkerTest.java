package dev.windlass.worker;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.job.Job;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobName;
import dev.windlass.job.JobQueue;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.worker.handler.Handler;
import dev.windlass.worker.handler.Middleware;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class WorkerTest extends Rig {
    @JobQueue("account")
    sealed interface Account extends Job {}

    @JobName("opened")
    record Opened(int id) implements Account {}

    @JobName("closed")
    record Closed(int id) implements Account {}

    @Test
    void everyJobOfABacklogRunsOnce() {
        Queue<Integer> seen = new ConcurrentLinkedQueue<>();
        enqueue(5000, Mail::new);

        start((job, attempt) -> seen.add(job.n()));

        awaitSuccesses(5000);
        assertThat(seen.stream().sorted().toList()).isEqualTo(upTo(5000));
    }

    @Test
    void aJobThatKeepsFailingIsDeadAfterItsAttemptsWithOneKeyThroughout() {
        List<String> seen = new CopyOnWriteArrayList<>();
        start((job, attempt) -> {
            seen.add(attempt.idempotencyKey() + " " + attempt.number() + "/" + attempt.maxAttempts());
            throw new IOException("no route");
        });

        JobInfo job = ended(enqueue(o -> o.maxAttempts(3).backoff(AT_ONCE).idempotencyKey("k")));

        assertThat(job.reason()).isEqualTo("attempts-exhausted");
        assertThat(job.error()).isEqualTo("java.io.IOException: no route");
        assertThat(seen).containsExactly("k 1/3", "k 2/3", "k 3/3");
    }

    @Test
    void anExceptionThatCannotEvenBePrintedFailsTheAttemptAndFreesItsSlot() {
        class Unprintable extends RuntimeException {
            @Override
            public String getMessage() {
                throw new NoClassDefFoundError("Messages");
            }
        }
        Handler<Mail> handler = (job, attempt) -> {
            throw new Unprintable();
        };
        start(Worker.on(windlass).handle(Mail.class, handler, o -> o.concurrency(1)));

        JobInfo job = ended(enqueue(o -> o.maxAttempts(2).backoff(AT_ONCE)));

        assertThat(outcomes(job)).containsExactly("failed", "failed");
        assertThat(job.error()).contains("Unprintable");
    }

    @Test
    void givingUpIsFinalEvenIfTheHandlerCatchesIt() {
        start((job, attempt) -> {
            try {
                throw attempt.giveUp("no such address");
            } catch (RuntimeException caught) {
                attempt.result("sent");
            }
        });

        JobInfo job = ended(enqueue());

        assertThat(job.reason()).isEqualTo("permanent-failure");
        assertThat(job.error()).isEqualTo("no such address");
        assertThat(job.attempts()).hasSize(1);
    }

    @Test
    void aSnoozeWaitsAndUsesNoAttempt() {
        AtomicInteger calls = new AtomicInteger();
        start((job, attempt) -> {
            if (calls.incrementAndGet() < 4) {
                throw attempt.snooze(ofMillis(30));
            }
            attempt.result(attempt.number());
        });

        JobInfo job = ended(enqueue(o -> o.maxAttempts(2)));

        assertThat(outcomes(job)).containsExactly("snoozed", "snoozed", "snoozed", "succeeded");
        assertThat(job.result()).hasToString("1");
        assertThat(Duration.between(job.createdAt(), job.runAt())).isGreaterThanOrEqualTo(ofMillis(90));
    }

    @Test
    void aThrottleHoldsItsGroupOrElseItsQueue() {
        Worker worker = start((job, attempt) -> {
            if (job.n() == 0) {
                throw attempt.throttle(ofHours(1));
            }
        });
        String throttled = enqueue(o -> o.group("a"));
        awaitWithTimeout().until(() -> job(throttled).state() == JobState.SCHEDULED);
        String sameGroup = windlass.enqueue(new Mail(1), o -> o.group("a")).id();

        assertThat(ended(windlass.enqueue(new Mail(2), o -> o.group("b")).id()).state())
                .isEqualTo(JobState.SUCCEEDED);
        assertThat(job(sameGroup).state()).isEqualTo(JobState.WAITING);

        enqueue();
        awaitWithTimeout().until(() -> mail().heldUntil() != null);
        String ungrouped = windlass.enqueue(new Mail(3)).id();
        worker.poll();
        awaitWithTimeout().during(ofMillis(200)).until(() -> job(ungrouped).state() == JobState.WAITING);
    }

    @Test
    void aFailureMayChooseItsOwnWait() {
        start((job, attempt) -> {
            throw attempt.fail("busy", ofHours(2));
        });
        String id = enqueue();

        JobInfo job = awaitWithTimeout().until(() -> job(id), found -> found.state() == JobState.RETRYING);

        assertThat(job.error()).isEqualTo("busy");
        assertThat(Duration.between(job.createdAt(), job.runAt())).isBetween(ofHours(2), ofHours(3));
    }

    @Test
    void aResultThatIsTooLargeIsCutAndTheJobSucceeds() {
        start((job, attempt) -> attempt.result("x".repeat(2 << 20)));

        JobInfo job = ended(enqueue());

        assertThat(job.state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(job.result().text()).startsWith("{\"truncated\":true");
    }

    @Test
    void middlewareWrapsInOrderAndListenersHearEveryEndEvenIfOneThrows() {
        List<String> calls = new CopyOnWriteArrayList<>();
        Function<String, Middleware> named = name -> (job, attempt, next) -> {
            calls.add(name + " in");
            next.run();
            calls.add(name + " out");
        };
        start(Worker.on(windlass)
                .use(named.apply("outer"))
                .use(named.apply("inner"))
                .listen(ended -> {
                    throw new IllegalStateException("a broken listener");
                })
                .listen(ended -> calls.add("heard " + ended.outcome().word()))
                .handle(Mail.class, (job, attempt) -> attempt.onEnd(outcome -> calls.add("ended"))));

        assertThat(ended(enqueue()).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(calls).containsExactly("outer in", "inner in", "inner out", "outer out", "ended", "heard succeeded");
    }

    @Test
    void middlewareMaySkipTheHandlerOrFailTheAttempt() {
        start(Worker.on(windlass)
                .use((job, attempt, next) -> {
                    if (job.equals(new Mail(1))) {
                        throw new IOException("not allowed");
                    }
                })
                .handle(Mail.class, (job, attempt) -> attempt.giveUp("the handler ran")));

        assertThat(ended(enqueue()).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(ended(windlass.enqueue(new Mail(1), o -> o.maxAttempts(1)).id())
                        .error())
                .isEqualTo("java.io.IOException: not allowed");
    }

    @Test
    void aSealedQueueGivesEachRecordToItsOneHandlerAndRetriesANameThatItLacks() {
        List<Account> seen = new CopyOnWriteArrayList<>();
        start(Worker.on(windlass)
                .subscribe("closed", "account")
                .handle(Account.class, (job, attempt) -> seen.add(job)));

        ended(windlass.enqueue(new Opened(1)).id());
        ended(windlass.publish("closed", Map.of("id", 2)).get(0).id());
        String newer = windlass.enqueue(NewJob.of("account", JsonText.parse("{\"@type\":\"frozen\"}")))
                .id();

        assertThat(seen).containsExactly(new Opened(1), new Closed(2));
        assertThat(awaitWithTimeout().until(() -> job(newer).error(), Objects::nonNull))
                .contains("no record named \"frozen\"");
        assertThat(job(newer).state()).isNotEqualTo(JobState.DEAD);
    }

    @Test
    void aWorkerThatCannotWorkIsRefusedAsItIsDescribed() {
        WorkerBuilder worker = Worker.on(windlass);

        assertThatThrownBy(worker::start).hasMessageContaining("no handler");
        assertThatThrownBy(() -> worker.handle(Opened.class, (job, attempt) -> {}))
                .hasMessageContaining("handle their sealed interface");
        worker.handle(Mail.class, (job, attempt) -> {});
        assertThatThrownBy(() -> worker.handle(Mail.class, (job, attempt) -> {}))
                .hasMessageContaining("two handlers");
        assertThatThrownBy(() -> worker.only(List.of("mial"))).hasMessageContaining("\"mail\"");
        assertThatThrownBy(() -> worker.lease(ofMillis(10))).hasMessage("lease: expected at least 1s, got 10ms");
    }
}
