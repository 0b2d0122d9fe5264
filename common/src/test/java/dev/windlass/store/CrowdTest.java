package dev.windlass.store;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.internal.util.Ids;
import dev.windlass.job.Bulk;
import dev.windlass.json.JsonText;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.Rate;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.RawQueue;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Far more jobs than one script handles. */
class CrowdTest extends QueueFixture {
    private static final int CROWD = 20_000;

    @Test
    void jobsThatFallDueAtOneInstantAllRunInOrder() {
        windlass.enqueueAll(jobs(CROWD, i -> job(i).with(o -> o.delay(ofMinutes(1)))));
        pass(ofMinutes(1));

        assertThat(drain(500))
                .isEqualTo(IntStream.range(0, CROWD).mapToObj(String::valueOf).toList());
    }

    @Test
    void jobsThatLoseTheirWorkersAtOneInstantAllRunOnce() {
        windlass.enqueueAll(jobs(CROWD, QueueFixture::job));
        for (int i = 0; i < CROWD / 500; i++) {
            assertThat(new HandWorker(windlass, QUEUE).claim(500)).hasSize(500);
        }
        loseWorkers();

        assertThat(drain(500)).hasSize(CROWD).doesNotHaveDuplicates();
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void blockedGroupsAllStartWhenTheirLimitIsLifted() {
        set(s -> s.groupRateLimit(new Rate(1, ofDays(1))));
        windlass.enqueueAll(jobs(4000, i -> job(i).with(o -> o.group("g" + i / 2))));
        assertThat(drain(500)).hasSize(2000);

        set(s -> s.reset("groupRateLimit"));
        runMaintenance();
        assertThat(drain(500)).hasSize(2000);
    }

    @Test
    void keysAndMemoryReturnToTheirBaselineAfterEveryEnding() {
        set(s -> s.groupMaxRunning(2).groupRateLimit(new Rate(100, ofHours(1))));
        List<Runnable> endings = List.of(
                () -> drain(500, new Outcome.Succeeded(JsonText.parse("1"))),
                () -> drain(500, Outcome.GaveUp.permanently(Failure.of("no"))),
                () -> windlass.jobs().cancel(IN_QUEUE, Bulk.NOW),
                () -> pass(ofHours(1)));
        for (Runnable ending : endings) {
            windlass.enqueueAll(jobs(
                    25_000,
                    i -> job(i).with(o -> switch (i % 3) {
                        case 0 -> o.expiresIn(ofHours(1)).idempotencyKey(Ids.next());
                        case 1 -> o.expiresIn(ofHours(1)).group("g" + i / 4);
                        default -> o.expiresIn(ofHours(1)).uniqueKey("u" + i).priority(i % 7);
                    })));
            ending.run();
        }
        runMaintenance();
        windlass.dlq().delete(IN_QUEUE, Bulk.NOW);

        assertThat(queue().totals()).isEqualTo(new QueueInfo.Totals(100_000, 25_000, 25_000, 50_000, 25_000));
        assertThat(leftovers()).isEmpty();
        assertThat(RawQueue.footprint(windlass, QUEUE)).isBetween(1L, 16L * 1024);
    }

    @Test
    void aFloodOfTombstonesStrandsNoJob() {
        windlass.enqueueAll(jobs(3001, i -> job(i % 3000 == 0 ? "wanted" : "un-needed")));
        windlass.jobs().cancel(IN_QUEUE.contains("un-needed"), Bulk.NOW);

        assertThat(drain(1)).containsExactly("wanted", "wanted");
        assertThat(leftovers()).isEmpty();
    }
}
