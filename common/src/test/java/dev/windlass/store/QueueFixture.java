package dev.windlass.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.AckAndClaimRequest;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import dev.windlass.testing.RawQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What most tests of the store start from: one queue, a worker for it, and a clock that stands still. */
abstract class QueueFixture {
    static final String QUEUE = "work";
    static final JobFilter IN_QUEUE = JobFilter.ANY.queue(QUEUE);

    @RegisterExtension
    final Namespace namespace = new Namespace();

    final Windlass windlass = namespace.connectOnClock();
    final HandWorker worker = new HandWorker(windlass, QUEUE);

    static NewJob job(Object payload) {
        return NewJob.of(QUEUE, payload);
    }

    static List<NewJob> jobs(int count, IntFunction<NewJob> make) {
        return IntStream.range(0, count).mapToObj(make).toList();
    }

    /** The payloads, with no quotes around those that are strings. */
    static List<String> payloads(List<ClaimedJob> jobs) {
        return jobs.stream()
                .map(job -> new String(job.record().payload(), UTF_8).replace("\"", ""))
                .toList();
    }

    String add(Object payload) {
        return windlass.enqueue(job(payload)).id();
    }

    String add(Object payload, UnaryOperator<JobOptions> options) {
        return windlass.enqueue(job(payload), options).id();
    }

    void set(UnaryOperator<QueueSettings> settings) {
        windlass.queues().update(QUEUE, settings.apply(QueueSettings.NONE));
    }

    void pass(Duration time) {
        namespace.clock().advance(time);
    }

    JobInfo info(String id) {
        return windlass.jobs().get(id);
    }

    QueueInfo queue() {
        return windlass.queues().get(QUEUE);
    }

    /** Lets every lease lapse and its grace pass. */
    void loseWorkers() {
        pass(HandWorker.LEASE);
        runMaintenance();
        pass(HandWorker.LEASE);
        runMaintenance();
    }

    void runMaintenance() {
        for (int calls = 0; windlass.queues().runMaintenance(QUEUE); calls++) {
            assertThat(calls).as("maintenance calls").isLessThan(1000);
        }
    }

    /** Ends all the jobs that can start, and returns their payloads in the order in which they did. */
    List<String> drain(int slots, Outcome outcome) {
        List<String> ran = new ArrayList<>();
        AckAndClaimRequest.Response reply = worker.exchange(List.of(), slots);
        while (!reply.jobs().isEmpty() || reply.claimable()) {
            ran.addAll(payloads(reply.jobs()));
            reply = worker.exchange(
                    reply.jobs().stream()
                            .map(job -> worker.report(job, outcome))
                            .toList(),
                    slots);
        }
        return ran;
    }

    List<String> drain(int slots) {
        return drain(slots, new Outcome.Succeeded(null));
    }

    /** The keys that still hold something once all retention has passed. */
    Set<String> leftovers() {
        pass(ofDays(8));
        runMaintenance();
        return RawQueue.read(windlass, QUEUE).leftovers();
    }
}
