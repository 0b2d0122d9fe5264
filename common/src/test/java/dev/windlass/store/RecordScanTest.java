package dev.windlass.store;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.ConflictException;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.store.job.IndexScan;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Bulk;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Listings of all states, which continue in the order of the records. */
class RecordScanTest extends QueueFixture {
    private List<String> addTaggedJobs() {
        List<Enqueued> jobs = new ArrayList<>(windlass.enqueueAll(jobs(400, i -> job(i).with(o -> o.tags("listed")))));
        jobs.addAll(windlass.enqueueAll(jobs(
                200, i -> job(i).with(o -> o.tags("listed").delay(ofMinutes(i))))));
        return jobs.stream().map(Enqueued::id).toList();
    }

    private void changeStates(Random random) {
        pass(ofMinutes(random.nextInt(20)));
        worker.fail(worker.claim(random.nextInt(60)), "timeout");
        worker.giveUp(worker.claim(random.nextInt(30)), "rejected");
        worker.succeed(worker.claim(random.nextInt(10)));
        windlass.enqueueAll(jobs(random.nextInt(40), i -> job("new").with(o -> o.group("group"))));
        if (random.nextInt(3) == 0) {
            windlass.dlq().replay(IN_QUEUE, Bulk.NOW);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 37, false", "2, 250, false", "3, 50, true"})
    void listsEveryJobOnceWhileJobsMoveBetweenStates(long seed, int limit, boolean searches) {
        List<String> expectedIds = addTaggedJobs();
        JobFilter filter = searches ? IN_QUEUE.tag("listed") : IN_QUEUE;
        Random random = new Random(seed);
        List<String> listedIds = new ArrayList<>();

        String cursor = null;
        do {
            Page<JobInfo> page = windlass.jobs().list(filter, limit, cursor);
            page.items().forEach(job -> listedIds.add(job.id()));
            cursor = page.next();
            changeStates(random);
        } while (cursor != null);

        assertThat(listedIds).doesNotHaveDuplicates().containsAll(expectedIds);
    }

    @Test
    void listsUnfinishedJobsBeforeALongHistory() {
        windlass.enqueueAll(jobs(500, QueueFixture::job));
        drain(500);
        String scheduledId = add(1, o -> o.delay(ofHours(1)));

        assertThat(windlass.jobs().list(IN_QUEUE, 1, null).items())
                .map(JobInfo::id)
                .containsExactly(scheduledId);
    }

    @Test
    void rejectsACursorFromAnotherRedisProcess() {
        addTaggedJobs();
        var redis = RedisClientRuntime.of(windlass.runtime()).redis();
        IndexScan scan = new IndexScan(redis, QUEUE, IndexScan.RECORDS, null);
        Futures.join(scan.next(1));
        String foreignCursor = "0" + scan.cursor().substring(scan.cursor().indexOf('-'));

        assertThatThrownBy(() -> Futures.join(new IndexScan(redis, QUEUE, IndexScan.RECORDS, foreignCursor).next(1)))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("restarted or failed over");
    }
}
