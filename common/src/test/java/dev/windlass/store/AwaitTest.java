package dev.windlass.store;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.error.NotFoundException;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.Jobs;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.JobId;
import dev.windlass.testing.RawQueue;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class AwaitTest extends QueueFixture {
    @Test
    void everyEndingIsPublishedToThoseWhoWait() {
        List<String> ids = List.of(add(0), add(1, o -> o.uniqueKey("k")), add(2), add(3));
        List<String> heard = new CopyOnWriteArrayList<>();
        CompletableFuture<Void> listening = new CompletableFuture<>();
        namespace.closeLater(RedisClientRuntime.of(windlass.runtime())
                .redis()
                .wakeups()
                .listen("ended", ended -> heard.addAll(Ids.split(ended)), () -> listening.complete(null)));
        listening.join();
        List<CompletableFuture<Optional<JobInfo>>> waits = ids.stream()
                .map(id -> windlass.jobs().awaitAsync(id, ofHours(1)))
                .toList();
        await().until(() -> RawQueue.read(windlass, QUEUE).members("watched").size() == 4);

        worker.succeed(worker.claim(2));
        worker.giveUp(worker.claim(1), "no");
        windlass.jobs().cancel(ids.get(3));

        assertThat(waits)
                .map(wait -> wait.join().orElseThrow().state())
                .containsExactly(JobState.SUCCEEDED, JobState.SUCCEEDED, JobState.DEAD, JobState.CANCELLED);
        await().until(() -> heard.size() == 4);
        assertThat(heard).map(local -> new JobId(QUEUE, local).toString()).containsExactlyInAnyOrderElementsOf(ids);
        assertThat(RawQueue.read(windlass, QUEUE).members("watched")).isEmpty();
    }

    @Test
    void awaitingGivesTheResultOrSaysWhyThereIsNone() throws TimeoutException {
        String done = add(1);
        String dead = add(2);
        String waiting = add(3);
        worker.finish(worker.claim(1), new Outcome.Succeeded(JsonText.parse("42")));
        worker.giveUp(worker.claim(1), "card declined");
        Jobs jobs = windlass.jobs();

        assertThat(jobs.awaitResult(done, Integer.class, ofHours(1))).isEqualTo(42);
        assertThatThrownBy(() -> jobs.awaitResult(dead, Integer.class, ofHours(1)))
                .hasMessageContaining("card declined");
        assertThatThrownBy(() -> jobs.awaitResult(waiting, Integer.class, ofMillis(1)))
                .isInstanceOf(TimeoutException.class);
        assertThatThrownBy(() -> jobs.await("other_" + Ids.next(), ofHours(1))).isInstanceOf(NotFoundException.class);
    }
}
