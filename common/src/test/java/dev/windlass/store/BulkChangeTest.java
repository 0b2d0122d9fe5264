package dev.windlass.store;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.audit.Change;
import dev.windlass.error.NotFoundException;
import dev.windlass.error.StorageException;
import dev.windlass.job.Bulk;
import dev.windlass.job.BulkChange;
import dev.windlass.job.BulkChange.State;
import dev.windlass.job.BulkChanges;
import dev.windlass.job.BulkExecutor;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobState;
import dev.windlass.job.Page;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.queue.Rate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BulkChangeTest extends QueueFixture {
    private static final Rate ONE_PER_HOUR = new Rate(1, ofHours(1));

    private final BulkChanges bulk = windlass.jobs().bulk();

    private BulkChange select(JobAction action, JobFilter filter) {
        return bulk.select(action, filter, queue -> true);
    }

    private BulkChange run(BulkChange selection) {
        return bulk.run(selection.id(), null, change -> {});
    }

    private List<String> enqueueJobs(int count) {
        return windlass.enqueueAll(jobs(count, QueueFixture::job)).stream()
                .map(Enqueued::id)
                .toList();
    }

    private void waitUntilChanged(String id, long expectedCount) {
        await().pollInterval(ofMillis(5)).until(() -> bulk.get(id).changed() == expectedCount);
    }

    @Test
    void changesOnlyTheJobsThatWereCounted() {
        enqueueJobs(3);
        windlass.enqueueAll(jobs(50, i -> job(i).with(options -> options.delay(ofSeconds(8)))));
        BulkChange selection = select(JobAction.DELETE, IN_QUEUE.state(JobState.WAITING));
        pass(ofSeconds(10));
        runMaintenance();

        assertThat(selection.remaining()).isEqualTo(3);
        assertThat(run(selection).changed()).isEqualTo(3);
        assertThat(queue().counts().waiting()).isEqualTo(50);
    }

    @Test
    void skipsAJobThatLeftTheSelectedState() {
        enqueueJobs(2);
        var first = worker.claim(1);
        BulkChange selection = select(JobAction.CANCEL, IN_QUEUE.state(JobState.RUNNING));
        worker.fail(first, "retry");
        worker.claim(1);

        assertThat(run(selection).toResult()).isEqualTo(new Bulk.Result(1, 0, 1, false));
    }

    @Test
    void followsAJobIntoAnotherStateIfTheFilterHasNoState() {
        String id = add(1, options -> options.delay(ofSeconds(8)));
        BulkChange selection = select(JobAction.CANCEL, IN_QUEUE);
        pass(ofSeconds(10));
        runMaintenance();

        assertThat(run(selection).changed()).isEqualTo(1);
        assertThat(info(id).state()).isEqualTo(JobState.CANCELLED);
    }

    @Test
    void reportsRunningMatchesOfADeleteAsSkipped() {
        List<String> ids = enqueueJobs(3);
        worker.claim(1);

        assertThat(windlass.jobs().delete(IN_QUEUE, Bulk.DRY_RUN)).isEqualTo(new Bulk.Result(3, 0, 1, true));
        BulkChange change = run(select(JobAction.DELETE, IN_QUEUE));
        assertThat(change.toResult()).isEqualTo(new Bulk.Result(3, 2, 1, false));
        assertThat(change.skipReasons()).containsExactly("job \"" + ids.getFirst() + "\" is running");
    }

    @Test
    void writesOneAuditEntryForAThousandDuplicatedIds() {
        List<String> ids = enqueueJobs(1000);
        windlass.queues().pause(QUEUE);

        BulkChange change = run(bulk.select(
                JobAction.DELETE, ids.stream().flatMap(id -> Stream.of(id, id)).toList()));

        assertThat(change.toResult()).isEqualTo(new Bulk.Result(1000, 1000, 0, false));
        assertThat(windlass.audit().latest(1000))
                .extracting(Change::action)
                .containsExactly("jobs.delete", "queue.pause");
        assertThat(windlass.audit().latest(1).getFirst().detail()).isEqualTo("1000 jobs");
    }

    @Test
    void keepsSearchTextOutOfTheAuditLog() {
        add("ada@example.com");

        windlass.jobs().delete(IN_QUEUE.contains("ada@example.com"), Bulk.NOW);

        assertThat(windlass.audit().latest(1).getFirst().target()).isEqualTo("queue=work contains=***");
    }

    @Test
    void appliesASelectionOnceWhenItIsConfirmedTwice() {
        enqueueJobs(2);
        worker.giveUp(worker.claim(2), "no");
        BulkChange selection = select(JobAction.REPLAY, IN_QUEUE);
        BulkChange first = run(selection);
        worker.giveUp(worker.claim(2), "no");

        assertThat(run(selection)).isEqualTo(first);
        assertThat(bulk.start(selection.id(), null)).isEqualTo(first);
        assertThat(queue().counts().dead()).isEqualTo(2);
    }

    @Test
    void stopsBeforeTheNextPacedStep() {
        enqueueJobs(3);
        BulkChanges operator = namespace.connectOnClock().as("operator").jobs().bulk();
        String id = select(JobAction.CANCEL, IN_QUEUE).id();

        BulkChange stopped = bulk.run(id, new Rate(20, ofSeconds(1)), change -> operator.stop(id));

        assertThat(stopped.state()).isEqualTo(State.STOPPED);
        assertThat(queue().counts().waiting()).isEqualTo(2);
        assertThat(windlass.audit().latest(5))
                .extracting(Change::detail)
                .containsExactly("1 of 3 jobs, stopped by operator");
    }

    @Test
    void executesANewChangeWhileOthersWaitBetweenSteps() {
        List<String> ids = enqueueJobs(13);
        namespace.closeLater(bulk.startExecutor());
        for (int i = 0; i < 12; i += 2) {
            waitUntilChanged(
                    bulk.start(
                                    bulk.select(JobAction.CANCEL, ids.subList(i, i + 2))
                                            .id(),
                                    ONE_PER_HOUR)
                            .id(),
                    1);
        }

        String id = bulk.start(select(JobAction.CANCEL, IN_QUEUE).id(), null).id();

        assertThat(bulk.await(id, ofSeconds(10)).changed()).isEqualTo(7);
        assertThat(bulk.list()).hasSize(7);
    }

    @Test
    void resumesInAnotherProcessWhenTheLeaseExpires() {
        enqueueJobs(3);
        String id = select(JobAction.CANCEL, IN_QUEUE).id();
        Windlass crashing = namespace.connectOnClock();
        assertThatThrownBy(() -> crashing.jobs().bulk().run(id, new Rate(20, ofSeconds(1)), change -> crashing.close()))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining(id);
        assertThat(windlass.audit().latest(5)).extracting(Change::detail).containsExactly("1 of 3 jobs, unfinished");
        assertThat(bulk.get(id).state()).isEqualTo(State.RUNNING);
        pass(ofSeconds(10));
        assertThat(bulk.get(id).state()).isEqualTo(State.INTERRUPTED);

        namespace.closeLater(bulk.startExecutor());

        assertThat(bulk.await(id, ofSeconds(10)).toResult()).isEqualTo(new Bulk.Result(3, 3, 0, false));
        assertThat(windlass.audit().latest(5)).extracting(Change::detail).containsExactly("3 jobs");
    }

    @Test
    void releasesTheLeaseWhenTheExecutorCloses() {
        enqueueJobs(2);
        String id = bulk.start(select(JobAction.CANCEL, IN_QUEUE).id(), new Rate(1, ofSeconds(5)))
                .id();
        try (BulkExecutor _ = bulk.startExecutor()) {
            waitUntilChanged(id, 1);
        }
        // The paced interval has passed, and the lease would not have expired yet.
        pass(ofSeconds(5));

        namespace.closeLater(bulk.startExecutor());

        assertThat(bulk.await(id, ofSeconds(10)).state()).isEqualTo(State.COMPLETED);
    }

    @Test
    void doesNotRecreateAQueueThatWasDeletedAfterTheSelection() {
        enqueueJobs(2);
        BulkChange selection = select(JobAction.CANCEL, IN_QUEUE);
        windlass.queues().delete(QUEUE, true);

        assertThat(run(selection).skipReasons()).containsExactly("queue \"work\" was deleted");
    }

    @Test
    void rejectsAnExpiredSelection() {
        enqueueJobs(1);
        String id = select(JobAction.DELETE, IN_QUEUE).id();
        pass(ofHours(1));

        assertThatThrownBy(() -> bulk.start(id, null)).isInstanceOf(NotFoundException.class);
    }

    @Test
    void deletesJobsAndLeavesNoDataWhenRedisIsOutOfMemory() {
        LocalRedis redis = namespace.closeLater(LocalRedis.builder().start());
        Windlass client = namespace.connect(redis.url(), options -> options.clock(namespace.clock()));
        client.enqueueAll(jobs(1200, QueueFixture::job));
        redis.command("CONFIG", "SET", "maxmemory", "1");

        client.jobs().bulk().select(JobAction.CANCEL, IN_QUEUE, queue -> true);
        assertThat(client.jobs().delete(IN_QUEUE, Bulk.NOW).changed()).isEqualTo(1200);

        pass(ofHours(24));
        assertThat(client.jobs().bulk().list()).isEmpty();
        assertThat(redis.command("EXISTS", namespace.name() + ":{@}:bulkChanges", namespace.name() + ":{@}:bulkData"))
                .isEqualTo("0");
    }

    @Test
    void pagesTheAuditLogWithoutShiftingWhenEntriesAreAdded() {
        List<String> ids = enqueueJobs(5);
        ids.subList(0, 4).forEach(windlass.jobs()::cancel);
        Page<Change> first = windlass.audit().list(2, null);
        windlass.jobs().cancel(ids.get(4));

        Page<Change> second = windlass.audit().list(2, first.next());

        assertThat(second.items()).extracting(Change::target).containsExactly(ids.get(1), ids.get(0));
        assertThat(second.next()).isNull();
    }
}
