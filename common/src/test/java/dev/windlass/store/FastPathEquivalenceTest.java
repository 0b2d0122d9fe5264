package dev.windlass.store;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.error.WindlassException;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Backoff;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import dev.windlass.testing.RawQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Applies the same random operations to two queues. In one, every job also has a unique key of its own, which changes nothing
 * that a user sees, and takes the job off every fast path in {@code FastPathRules}.
 */
class FastPathEquivalenceTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connectOnClock();
    private final Subject fast = new Subject("fast", false);
    private final Subject slow = new Subject("slow", true);

    /** One queue. Its methods return what a user can observe, with each job named by its index. */
    private final class Subject {
        final String queue;
        final boolean forcesSlowPath;
        final HandWorker worker;
        final List<String> ids = new ArrayList<>();
        final List<ClaimedJob> running = new ArrayList<>();
        int uniqueKeyCount;

        Subject(String queue, boolean forcesSlowPath) {
            this.queue = queue;
            this.forcesSlowPath = forcesSlowPath;
            worker = new HandWorker(windlass, queue);
            windlass.queues().update(queue, QueueSettings.NONE.maxAttempts(3).backoff(Backoff.of(ofSeconds(1))));
        }

        Object enqueueJobs(List<JobOptions> batch) {
            List<NewJob> jobs = new ArrayList<>();
            for (JobOptions options : batch) {
                String key = options.idempotencyKey();
                String uniqueKey = key != null ? key : "unique-" + uniqueKeyCount++;
                jobs.add(new NewJob(queue, "payload " + key, forcesSlowPath ? options.uniqueKey(uniqueKey) : options));
            }
            List<Enqueued> results = windlass.enqueueAll(jobs);
            results.stream().filter(result -> !result.duplicate()).forEach(result -> ids.add(result.id()));
            return results.stream()
                    .map(result -> ids.indexOf(result.id()) + " " + result.state())
                    .toList();
        }

        Object claimJobs(int permits) {
            List<ClaimedJob> claimed = worker.claim(permits);
            running.addAll(claimed);
            return claimed.stream()
                    .map(job -> List.of(ids.indexOf(job.id().toString()), job.failures(), job.dueAt()))
                    .toList();
        }

        Object finishJobs(Outcome outcome) {
            List<AttemptReport> reports =
                    running.stream().map(job -> worker.report(job, outcome)).toList();
            running.clear();
            return worker.exchange(reports, 0).staleIds();
        }

        Object cancelJob(int index) {
            try {
                windlass.jobs().cancel(ids.get(index % ids.size()));
                return "cancelled";
            } catch (WindlassException e) {
                return e.getClass();
            }
        }

        Object describeJobs() {
            return ids.stream()
                    .map(windlass.jobs()::get)
                    .map(Subject::describeJob)
                    .toList();
        }

        static String describeJob(JobInfo job) {
            return "%s %s %s %s %s"
                    .formatted(
                            job.state(),
                            job.payload(),
                            job.result(),
                            job.finishedAt(),
                            job.attempts().stream()
                                    .map(attempt -> attempt.outcome() + attempt.error())
                                    .toList());
        }
    }

    private void assertSameResult(Function<Subject, Object> operation) {
        assertThat(operation.apply(fast)).isEqualTo(operation.apply(slow));
    }

    private static List<JobOptions> createBatch(Random random) {
        int kind = random.nextInt(6);
        return IntStream.range(0, 1 + random.nextInt(16))
                .mapToObj(_ -> switch (kind) {
                    case 0 -> JobOptions.NONE.delay(ofSeconds(random.nextInt(3)));
                    case 1 -> JobOptions.NONE.group("group-" + random.nextInt(3));
                    case 2 -> JobOptions.NONE.priority(random.nextInt(3));
                    case 3 -> JobOptions.NONE.idempotencyKey("key-" + random.nextInt(150));
                    default -> JobOptions.NONE;
                })
                .toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void fastAndSlowPathsGiveTheSameResults(int seed) {
        Random random = new Random(seed);
        assertSameResult(subject -> subject.enqueueJobs(List.of(JobOptions.NONE)));
        for (int step = 0; step < 80; step++) {
            List<JobOptions> batch = createBatch(random);
            int number = random.nextInt(1000);
            switch (random.nextInt(9)) {
                case 0, 1 -> assertSameResult(subject -> subject.enqueueJobs(batch));
                case 2, 3, 4 -> assertSameResult(subject -> subject.claimJobs(1 + number % 12));
                case 5 ->
                    assertSameResult(subject -> subject.finishJobs(new Outcome.Succeeded(JsonText.parse("" + number))));
                case 6 ->
                    assertSameResult(subject -> subject.finishJobs(new Outcome.Failed(Failure.of("locked"), null)));
                case 7 -> assertSameResult(subject -> subject.cancelJob(number));
                default -> namespace.clock().advance(ofSeconds(1));
            }
        }
        assertSameResult(Subject::describeJobs);
        assertSameResult(subject -> windlass.queues().get(subject.queue).counts());
        assertSameResult(subject -> windlass.queues().get(subject.queue).totals());
    }

    @Test
    void onlyTheSlowQueueStoresAStatus() {
        assertSameResult(subject -> subject.enqueueJobs(List.of(JobOptions.NONE.idempotencyKey("key"))));

        assertThat(RawQueue.read(windlass, "fast").hash("status")).isEmpty();
        assertThat(RawQueue.read(windlass, "slow").hash("status")).hasSize(1);
    }
}
