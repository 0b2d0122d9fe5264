package dev.windlass.store;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.cron.Cron;
import dev.windlass.error.ConflictException;
import dev.windlass.job.NewJob;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.QueueSources;
import dev.windlass.queue.Queues;
import dev.windlass.spi.worker.ClaimedJob;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueueDeletionTest extends QueueFixture {
    private static final QueueSettings DECLARED =
            QueueSettings.NONE.maxAttempts(1).groupOrdered(true);

    private final Queues queues = windlass.queues();

    @Test
    void aRecreatedQueueEnforcesItsDeclaredSettingsWithoutOperatorsChanges() {
        queues.declare(QUEUE, DECLARED, "shop");
        set(s -> s.groupOrdered(false).maxWaiting(1));
        queues.delete(QUEUE, false);

        windlass.enqueueAll(jobs(3, index -> job(index).with(o -> o.group("account"))));
        List<ClaimedJob> claimed = worker.claim(3);
        worker.fail(claimed, "declined");

        assertThat(claimed).hasSize(1);
        assertThat(queue().counts().dead()).isEqualTo(1);
        assertThat(queue().settings()).isEqualTo(DECLARED);
    }

    @Test
    void aConfirmationDoesNotCoverAJobThatReplacedACountedOne() {
        windlass.jobs().delete(add("counted"));
        add("new");

        assertThatThrownBy(() -> queues.deleteConfirmed(QUEUE, 1, 1)).isInstanceOf(ConflictException.class);
        assertThatThrownBy(() -> queues.purgeConfirmed(QUEUE, 1, 1)).isInstanceOf(ConflictException.class);
        assertThat(queue().counts().waiting()).isEqualTo(1);
    }

    @Test
    void aConfirmedDeletionRejectsMoreJobsThanWereCounted() {
        add(1);
        long confirmedJobCount = queue().counts().total();
        windlass.enqueueAll(jobs(50, QueueFixture::job));

        assertThatThrownBy(() -> queues.deleteConfirmed(QUEUE, confirmedJobCount, 1))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("51");
        assertThat(queue().counts().total()).isEqualTo(51);
        queues.deleteConfirmed(QUEUE, 51, 51);
        assertThat(queues.names()).isEmpty();
    }

    @Test
    void aQueueWithSourcesIsDeletedOnlyByForce() {
        set(s -> s.maxAttempts(2));
        windlass.schedule("nightly", Cron.of("0 3 * * *"), job(1));
        windlass.schedule("elsewhere", Cron.of("0 3 * * *"), NewJob.of("other", 1));
        windlass.subscriptions().set("user.created", List.of("other", QUEUE));
        windlass.subscriptions().set("user.deleted", List.of("other"));

        assertThat(queues.listSources(QUEUE)).isEqualTo(new QueueSources(List.of("nightly"), List.of("user.created")));
        assertThatThrownBy(() -> queues.delete(QUEUE, false))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("schedule \"nightly\" and subscription \"user.created\"");
        queues.delete(QUEUE, true);
        assertThat(queues.names()).doesNotContain(QUEUE);
    }

    @Test
    void aPurgeDeletesOnlyPendingJobs() {
        set(s -> s.maxAttempts(3));
        windlass.enqueueAll(jobs(5, QueueFixture::job));
        add("delayed", o -> o.delay(ofHours(1)));
        worker.giveUp(worker.claim(1), "no");
        worker.fail(worker.claim(1), "no");
        worker.claim(1);

        assertThatThrownBy(() -> queues.purgeConfirmed(QUEUE, 3, 6)).isInstanceOf(ConflictException.class);
        assertThat(queues.purgeConfirmed(QUEUE, 4, 6)).isEqualTo(4);
        assertThat(queue().counts()).isEqualTo(new QueueInfo.Counts(0, 0, 1, 0, 1));
        assertThat(queue().settings().maxAttempts()).isEqualTo(3);
    }
}
