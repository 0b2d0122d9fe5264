package dev.windlass;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.dlq.Cause;
import dev.windlass.job.AttemptInfo;
import dev.windlass.job.Bulk;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Job;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobQueue;
import dev.windlass.job.JobState;
import dev.windlass.json.JsonText;
import dev.windlass.queue.History;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Backoff;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JobLifeTest {
    @JobQueue("mail")
    record Mail(long n) implements Job {}

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connectOnClock();
    private final HandWorker worker = new HandWorker(windlass, "mail");

    @Test
    void aPlainJobWaitsRunsAndSucceeds() {
        String id = windlass.enqueue(new Mail(1)).id();
        assertThat(windlass.jobs().get(id).state()).isEqualTo(JobState.WAITING);

        List<ClaimedJob> claimed = worker.claim(10);
        assertThat(windlass.jobs().get(id).state()).isEqualTo(JobState.RUNNING);

        worker.finish(claimed, new Outcome.Succeeded(JsonText.parse("[1]")));
        JobInfo job = windlass.jobs().get(id);
        assertThat(job.payload().text()).isEqualTo("{\"n\":1}");
        assertThat(job.result().text()).isEqualTo("[1]");
        assertThat(job.attempts()).extracting(AttemptInfo::outcome).containsExactly("succeeded");
        assertThat(windlass.queues().get("mail").totals().succeeded()).isEqualTo(1);
        assertThat(windlass.jobs().stream(JobFilter.ANY)).containsExactly(job);
    }

    @Test
    void aFailingJobBacksOffDiesAndIsReplayed() {
        windlass.queues().update("mail", QueueSettings.NONE.maxAttempts(2).backoff(Backoff.of(ofMinutes(1))));
        String id = windlass.enqueue(
                        new Mail(1), o -> o.group("acme").priority(3).idempotencyKey("k"))
                .id();

        worker.fail(worker.claim(1), "order 17 is locked");
        assertThat(worker.claim(1)).isEmpty();
        namespace.clock().advance(ofMinutes(1));
        worker.fail(worker.claim(1), "order 17 is locked");

        assertThat(windlass.dlq().summary(JobFilter.ANY)).containsExactly(new Cause("mail", "order # is locked", 1));
        assertThat(windlass.dlq().stream(JobFilter.ANY.error("LOCKED")))
                .extracting(JobInfo::id)
                .containsExactly(id);
        assertThat(windlass.dlq().replay(JobFilter.ALL, Bulk.NOW).changed()).isEqualTo(1);
        worker.succeed(worker.claim(1));
        assertThat(windlass.jobs().get(id).attempts())
                .extracting(AttemptInfo::outcome)
                .containsExactly("failed", "failed", "succeeded");
    }

    @Test
    void aBatchKeepsItsOrderAndHistoryStaysBounded() {
        windlass.queues().update("mail", QueueSettings.NONE.history(new History(ofDays(1), 700, 1 << 20)));
        List<Enqueued> enqueued = windlass.enqueueAll(
                LongStream.range(0, 1200).mapToObj(Mail::new).toList());

        List<String> ran = new ArrayList<>();
        for (List<ClaimedJob> batch = worker.claim(500); !batch.isEmpty(); batch = worker.claim(500)) {
            batch.forEach(job -> ran.add(job.id().toString()));
            worker.succeed(batch);
        }

        assertThat(ran).isEqualTo(enqueued.stream().map(Enqueued::id).toList());
        assertThat(windlass.jobs().stream(JobFilter.ANY.state(JobState.SUCCEEDED)))
                .hasSize(700);
    }

    @Test
    void aLostWorkersJobGoesToAnother() {
        String id = windlass.enqueue(new Mail(1)).id();
        List<ClaimedJob> first = worker.claim(1);
        HandWorker other = new HandWorker(windlass, "mail");

        namespace.clock().advance(HandWorker.LEASE);
        assertThat(other.claim(1)).isEmpty();
        namespace.clock().advance(ofSeconds(3));
        List<ClaimedJob> second = other.claim(1);

        assertThat(second).extracting(ClaimedJob::failures).containsExactly(0);
        assertThat(worker.succeed(first).staleIds()).hasSize(1);
        assertThat(windlass.jobs().get(id).attempts())
                .extracting(AttemptInfo::outcome)
                .containsExactly("worker-lost", "running");
    }
}
