package dev.windlass.store;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.KeyReusedException;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.client.bulk.JobEraser;
import dev.windlass.job.Erasure;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.queue.QueueInfo;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.testing.RawQueue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErasureTest extends QueueFixture {
    private static final String TAG = "customer-42";

    private Erasure eraseWithoutWaiting() {
        return new JobEraser(RedisClientRuntime.of(windlass.runtime()).redis(), TAG, _ -> true).erase(Duration.ZERO);
    }

    @Test
    void filtersByTheExactTag() {
        String id = add(1, o -> o.tags("eu", TAG));
        add(2, o -> o.tags("customer-421", "Customer-42"));
        add(TAG, o -> o.group(TAG));

        assertThat(windlass.jobs().stream(JobFilter.ANY.tag(TAG)))
                .map(JobInfo::id)
                .containsExactly(id);
        assertThat(info(id).tags()).containsExactly(TAG, "eu");
    }

    @Test
    void matchesATagHoweverItWasPasted() {
        add(1, o -> o.tags("\ufeffjose\u0301 "));

        assertThat(windlass.jobs().erase(" jos\u00e9\r\n").erased()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "a,b", "a\nb"})
    void rejectsAnInvalidTag(String tag) {
        assertThatThrownBy(() -> JobOptions.NONE.tags(tag)).isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> windlass.jobs().erase(tag)).isInstanceOf(InvalidInputException.class);
    }

    @Test
    void comparesTagsAsPartOfAnIdempotentJob() {
        String id = add(1, o -> o.idempotencyKey("key").tags("a", "b"));

        assertThat(add(1, o -> o.idempotencyKey("key").tags("b", "a", "b"))).isEqualTo(id);
        assertThatThrownBy(() -> add(1, o -> o.idempotencyKey("key").tags("a"))).isInstanceOf(KeyReusedException.class);
    }

    @Test
    void removesAllThatIsStoredOfJobsInEveryState() {
        add(1, o -> o.tags(TAG).idempotencyKey("key"));
        worker.finish(worker.claim(1), new Outcome.Succeeded(JsonText.parse("1")));
        add(2, o -> o.tags(TAG));
        worker.giveUp(worker.claim(1), "rejected");
        add(3, o -> o.tags(TAG).uniqueKey("unique"));
        worker.fail(worker.claim(1), "timeout");
        add(4, o -> o.tags(TAG).group("group"));
        worker.claim(1);
        windlass.jobs().cancel(add(5, o -> o.tags(TAG)));
        add(6, o -> o.tags(TAG).delay(ofHours(1)));
        windlass.enqueueAll(jobs(40, i -> job(i).with(o -> o.tags(TAG))));

        Erasure erasure = eraseWithoutWaiting();

        Map<String, Long> states = Map.of(
                "succeeded",
                1L,
                "dead",
                1L,
                "retrying",
                1L,
                "running",
                1L,
                "cancelled",
                1L,
                "scheduled",
                1L,
                "waiting",
                40L);
        assertThat(erasure).isEqualTo(new Erasure(46, Map.of(QUEUE, 46L), states, 1, List.of(), false));
        assertThat(queue().counts())
                .extracting(QueueInfo.Counts::running, QueueInfo.Counts::waiting)
                .containsOnly(0L);
        assertThat(RawQueue.read(windlass, QUEUE).leftovers())
                .doesNotContain("records", "status", "notes", "results", "keys", "unique", "causeCounts", "running");
        assertThat(leftovers()).isSubsetOf("idle");
    }

    @Test
    void keepsTheOtherJobsOfAPackAndOfOtherTags() {
        windlass.enqueueAll(jobs(4, i -> job(i).with(o -> o.tags(i % 2 == 0 ? TAG : "customer-421"))));
        windlass.enqueue(NewJob.of("other", 1), o -> o.tags(TAG));

        assertThat(windlass.jobs().erase(TAG).queues()).isEqualTo(Map.of(QUEUE, 2L, "other", 1L));
        assertThat(drain(10)).containsExactly("1", "3");
    }

    @Test
    void waitsForARunningHandlerBeforeTheNextJobOfItsGroupStarts() {
        set(settings -> settings.groupMaxRunning(1));
        add(1, o -> o.tags(TAG).group("group"));
        add(2, o -> o.group("group"));
        List<ClaimedJob> running = worker.claim(2);

        CompletableFuture<Erasure> erasure =
                CompletableFuture.supplyAsync(() -> windlass.jobs().erase(TAG));
        await().until(() -> info(running.getFirst().id().toString()).cancelling());
        assertThat(worker.claim(1)).isEmpty();
        worker.finish(running, new Outcome.Succeeded(JsonText.parse("\"late result\"")));

        assertThat(erasure.join())
                .extracting(Erasure::erased, Erasure::stillRunning)
                .containsExactly(1L, 0L);
        assertThat(RawQueue.read(windlass, QUEUE).hash("results")).isEmpty();
        assertThat(drain(1)).containsExactly("2");
    }

    @Test
    void rejectsTheReportOfAHandlerThatOutlivedTheErasure() {
        add(1, o -> o.tags(TAG));
        List<ClaimedJob> running = worker.claim(1);
        eraseWithoutWaiting();

        worker.fail(running, "late error");

        assertThat(RawQueue.read(windlass, QUEUE).leftovers()).doesNotContain("status", "notes", "retrying");
    }

    @Test
    void countsWithoutChangingAnythingInADryRun() {
        add(1, o -> o.tags(TAG));

        assertThat(windlass.jobs().erase(TAG, _ -> true, true).erased()).isEqualTo(1);
        assertThat(drain(1)).containsExactly("1");
    }

    @Test
    void reportsAJobWhoseStatusIsCorrupt() {
        String id = add(1, o -> o.tags(TAG).delay(ofHours(1)));
        RawQueue.tamper(windlass, "status", id, "corrupt");

        assertThat(windlass.jobs().erase(TAG).failed()).containsExactly(id);
    }

    @Test
    void keepsTheTagOutOfTheAuditLog() {
        add(1, o -> o.tags(TAG));
        windlass.jobs().erase(TAG);

        assertThat(windlass.audit().list(1, null).items().getFirst().toString())
                .contains("jobs.erase", "1 jobs")
                .doesNotContain(TAG);
    }
}
