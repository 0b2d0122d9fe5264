package dev.windlass.worker;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.testing.RawQueue;
import dev.windlass.worker.ChildWorker.Does;
import dev.windlass.worker.ChildWorker.Task;
import dev.windlass.worker.handler.Handler;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 6, unit = TimeUnit.MINUTES)
class ProcessFaultTest extends Rig {
    private ChildWorker child(Duration lease) throws IOException {
        return namespace.closeLater(new ChildWorker(namespace.name(), lease));
    }

    private List<ChildWorker> children(int count, Duration lease) throws IOException {
        List<ChildWorker> started = new ArrayList<>();
        while (started.size() < count) {
            started.add(child(lease));
        }
        return started;
    }

    private void takeOver(Handler<Task> handler) {
        start(Worker.on(windlass).handle(Task.class, handler));
    }

    /** Keeps the queue from running dry until its workers have finished some more jobs. */
    private void loadUntilMoreSucceed(int jobs) {
        enqueue(1, n -> new Task(Does.A_LITTLE));
        long goal = mail().totals().succeeded() + jobs;
        awaitWithTimeout().atMost(ChildWorker.START_UP).until(() -> {
            if (mail().counts().waiting() < 500) {
                enqueue(500, n -> new Task(Does.A_LITTLE));
            }
            return mail().totals().succeeded() >= goal;
        });
    }

    @Test
    void everyJobSucceedsThoughWorkersAreKilledUnderLoad() throws Exception {
        Random random = new Random(1);
        for (ChildWorker worker : children(2, ofSeconds(2))) {
            loadUntilMoreSucceed(1 + random.nextInt(100));
            worker.close();
        }

        takeOver((task, attempt) -> {});

        awaitSuccesses(mail().totals().enqueued());
        assertThat(mail().totals().failedAttempts()).isZero();
        assertThat(windlass.jobs().stream(JobFilter.ANY).flatMap(job -> outcomes(job).stream()))
                .contains("worker-lost");
    }

    @Test
    void aJobThatHaltsEveryWorkerIsDeadAndItsNeighboursSucceed() throws Exception {
        List<String> ids = enqueue(7, n -> new Task(n == 3 ? Does.HALT : Does.A_LITTLE));
        children(5, ofSeconds(2));
        // Once the last of them has halted, nobody else is there to notice.
        awaitWithTimeout()
                .atMost(ChildWorker.START_UP)
                .pollInterval(ofMillis(200))
                .until(() -> {
                    windlass.queues().runMaintenance("mail");
                    return mail().counts().dead() == 1;
                });

        takeOver((task, attempt) -> {});

        JobInfo poison = ended(ids.get(3));
        assertThat(poison.reason()).isEqualTo("worker-lost");
        assertThat(outcomes(poison)).filteredOn("worker-lost"::equals).hasSize(5);
        awaitSuccesses(6);
    }

    @Test
    void aWorkerThatWasFrozenPastItsLeaseStopsItsHandlerAndWritesNothing() throws Exception {
        String id = windlass.enqueue(new Task(Does.WAIT_FOR_STOP)).id();
        ChildWorker frozen = child(ofSeconds(3));
        frozen.awaitSaying("started");
        frozen.signal("STOP");
        CountDownLatch finish = new CountDownLatch(1);
        takeOver((task, attempt) -> {
            finish.await();
            attempt.result("in time");
        });
        awaitWithTimeout().until(() -> outcomes(job(id)), List.of("worker-lost", "running")::equals);

        frozen.signal("CONT");

        frozen.awaitSaying("stopped");
        frozen.signal("TERM");
        assertThat(frozen.endsWithin(TIMEOUT)).isTrue();
        assertThat(job(id).checkpoint()).isNull();
        finish.countDown();
        assertThat(outcomes(ended(id))).containsExactly("worker-lost", "succeeded");
        assertThat(job(id).result()).hasToString("\"in time\"");
    }

    @Test
    void sigtermUnderLoadLeavesNoLeaseAndUsesNoAttempt() throws Exception {
        for (ChildWorker worker : children(2, ofSeconds(15))) {
            awaitWithTimeout().atMost(ChildWorker.START_UP).until(() -> {
                loadUntilMoreSucceed(50);
                return worker.said("started");
            });

            worker.signal("TERM");

            assertThat(worker.endsWithin(TIMEOUT.dividedBy(2))).isTrue();
        }
        assertThat(RawQueue.read(windlass, "mail").leftovers()).doesNotContain("leases", "running", "idle", "notes");
        assertThat(windlass.workers().list()).isEmpty();
    }

    @Test
    void aJobThatOutlastsThreeLeasesAfterSigtermRunsOnce() throws Exception {
        Duration lease = ofSeconds(3);
        String id = windlass.enqueue(new Task(Does.WAIT_FOR_WORD)).id();
        ChildWorker worker = child(lease);
        worker.awaitSaying("started");
        takeOver((task, attempt) -> attempt.giveUp("ran twice"));

        worker.signal("TERM");

        assertThat(worker.endsWithin(lease.multipliedBy(3))).isFalse();
        worker.sayTheWord();
        assertThat(outcomes(ended(id))).containsExactly("succeeded");
        assertThat(worker.endsWithin(TIMEOUT)).isTrue();
    }

    @Test
    void aLongJobThatIsKilledHalfWayResumesFromItsCheckpoint() throws Exception {
        String id = windlass.enqueue(new Task(Does.HALF_OF_TEN_CHUNKS)).id();
        ChildWorker worker = child(ofSeconds(2));
        worker.awaitSaying("half-way");

        worker.close();
        takeOver((task, attempt) ->
                attempt.result(List.of(attempt.lastCheckpoint(Integer.class).orElse(0), attempt.number())));

        assertThat(ended(id).result()).hasToString("[5,1]");
    }
}
