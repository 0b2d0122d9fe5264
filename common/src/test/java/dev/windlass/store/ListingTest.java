package dev.windlass.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.dlq.Cause;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.Bulk;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobOptions;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.job.Page;
import dev.windlass.json.JsonText;
import dev.windlass.queue.Rate;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.testing.HandWorker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListingTest extends QueueFixture {
    private List<String> paged(JobFilter filter, int limit) {
        List<String> ids = new ArrayList<>();
        String cursor = null;
        do {
            Page<JobInfo> page = windlass.jobs().list(filter, limit, cursor);
            assertThat(page.items()).hasSizeLessThanOrEqualTo(limit);
            page.items().forEach(job -> ids.add(job.id()));
            cursor = page.next();
        } while (cursor != null);
        return ids;
    }

    private List<String> addSome(UnaryOperator<JobOptions> options) {
        return windlass
                .enqueueAll(jobs(300, i -> job(i).with(o -> options.apply(i % 2 == 0 ? o : o.group("g")))))
                .stream()
                .map(Enqueued::id)
                .toList();
    }

    private String kill(String queue, Object payload, String error) {
        String id = windlass.enqueue(NewJob.of(queue, payload)).id();
        HandWorker killer = new HandWorker(windlass, queue);
        killer.giveUp(killer.claim(1), error);
        pass(ofSeconds(1));
        return id;
    }

    @Test
    void pagesOfAnySizeListEveryJobOfAStateOnce() {
        Map<JobState, List<String>> ids = new EnumMap<>(JobState.class);
        ids.put(JobState.SUCCEEDED, addSome(o -> o));
        drain(70);
        ids.put(JobState.DEAD, addSome(o -> o));
        worker.giveUp(worker.claim(300), "no");
        ids.put(JobState.RETRYING, addSome(o -> o));
        worker.fail(worker.claim(300), "again");
        ids.put(JobState.RUNNING, addSome(o -> o));
        worker.claim(300);
        ids.put(JobState.WAITING, addSome(o -> o));
        ids.put(JobState.CANCELLED, addSome(o -> o.idempotencyKey("unwanted-" + Ids.next())));
        windlass.jobs().cancel(IN_QUEUE.contains("UNWANTED"), Bulk.NOW);
        ids.put(JobState.SCHEDULED, addSome(o -> o.delay(ofHours(1))));

        for (int limit : List.of(7, 300)) {
            ids.forEach((state, expected) -> assertThat(paged(IN_QUEUE.state(state), limit))
                    .as("%s", state)
                    .hasSize(300)
                    .containsAll(expected));
        }
        assertThat(paged(JobFilter.ANY, 171)).hasSize(2100).doesNotHaveDuplicates();
    }

    @Test
    void aCursorKeepsItsPlaceWhileTheHeadOfTheQueueIsClaimed() {
        windlass.enqueueAll(jobs(10, QueueFixture::job));
        JobFilter waiting = IN_QUEUE.state(JobState.WAITING);
        String cursor = windlass.jobs().list(waiting, 5, null).next();
        worker.claim(3);

        assertThat(windlass.jobs().list(waiting, 2, cursor).items())
                .map(job -> job.payload().text())
                .containsExactly("5", "6");
    }

    @ParameterizedTest
    @CsvSource({"20, 5", "600, 250"})
    void listsNoJobTwiceWhileJobsChangeStateBetweenPages(int jobCount, int limit) {
        windlass.enqueueAll(jobs(jobCount, QueueFixture::job));
        worker.claim(2);
        List<String> ids = new ArrayList<>();
        String cursor = null;
        do {
            Page<JobInfo> page = windlass.jobs().list(IN_QUEUE, limit, cursor);
            page.items().forEach(job -> ids.add(job.id()));
            cursor = page.next();
            pass(ofMillis(1));
            worker.fail(worker.claim(limit / 2), "retry");
            worker.succeed(worker.claim(limit / 2 - 2));
        } while (cursor != null);

        assertThat(ids).doesNotHaveDuplicates().hasSize(jobCount);
    }

    @Test
    void listsTheJobsThatBecameDueBetweenPages() {
        windlass.enqueueAll(jobs(130, number -> job(number).with(options -> options.delay(ofSeconds(3)))));
        Page<JobInfo> page = windlass.jobs().list(IN_QUEUE, 50, null);
        List<JobInfo> listed = new ArrayList<>(page.items());
        pass(ofSeconds(4));
        worker.claim(60);

        while (page.next() != null) {
            page = windlass.jobs().list(IN_QUEUE, 50, page.next());
            listed.addAll(page.items());
        }

        assertThat(listed).map(JobInfo::id).doesNotHaveDuplicates().hasSize(130);
    }

    @Test
    void aSearchIgnoresJsonEscapesAndSurroundingSpaces() {
        String id = add(JsonText.parse("{\"to\":\"jos\\u00e9\\u002B1@correo.example\",\"path\":\"a\\/b\"}"));
        add("other");

        for (String text : List.of("josé+1@correo.example", " josé+1 ", "a/b")) {
            assertThat(windlass.jobs().stream(IN_QUEUE.contains(text)))
                    .as(text)
                    .map(JobInfo::id)
                    .containsExactly(id);
        }
    }

    @Test
    void listsAnUnlistedJobThatFinishedBetweenPages() {
        windlass.enqueueAll(jobs(4, QueueFixture::job));
        String cursor = windlass.jobs().list(IN_QUEUE, 2, null).next();
        pass(ofSeconds(1));
        drain(4);

        assertThat(windlass.jobs().list(IN_QUEUE, 10, cursor).items())
                .map(job -> job.payload().text())
                .containsExactlyInAnyOrder("2", "3");
    }

    @Test
    void aCursorThatNoPageGaveIsRefused() {
        add(1);
        for (String position :
                List.of("nonsense", "work waiting nan", "work running 99999999999999999999999.0", "work history x")) {
            String cursor = Base64.getUrlEncoder().encodeToString(position.getBytes(UTF_8));
            assertThatThrownBy(() -> windlass.jobs().list(IN_QUEUE, 5, cursor))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageStartingWith("cursor: ");
        }
    }

    @Test
    void deadJobsComeNewestFirstAcrossQueues() {
        Deque<String> newestFirst = new ArrayDeque<>();
        Random random = new Random(1);
        for (int i = 0; i < 60; i++) {
            newestFirst.push(kill("q" + Math.min(random.nextInt(9), 2), i, "no"));
        }

        assertThat(paged(JobFilter.ANY.state(JobState.DEAD), 11)).containsExactlyElementsOf(newestFirst);
    }

    @Test
    void filtersAreAllAppliedAndTheSummaryAgreesWithThem() {
        Instant start = namespace.clock().instant();
        kill(QUEUE, "alice", "order 1 is locked");
        String bob = kill(QUEUE, "bob", "order 22 is locked");
        kill(QUEUE, "bob", "HTTP 503");
        kill("other", "bob", "order 3 is locked");

        assertThat(windlass.dlq().stream(IN_QUEUE.error("LOCKED").contains("Bob")))
                .extracting(JobInfo::id)
                .containsExactly(bob);
        assertThat(windlass.dlq().stream(
                        JobFilter.ANY.since(start.plusSeconds(1)).until(start.plusSeconds(1))))
                .extracting(JobInfo::id)
                .containsExactly(bob);
        assertThat(windlass.dlq().summary(JobFilter.ANY))
                .containsExactly(
                        new Cause(QUEUE, "order # is locked", 2),
                        new Cause("other", "order # is locked", 1),
                        new Cause(QUEUE, "HTTP 503", 1))
                .isEqualTo(windlass.dlq().summary(JobFilter.ANY.since(start)));
        assertThat(windlass.dlq()
                        .delete(JobFilter.ANY.cause("order # is locked"), Bulk.DRY_RUN)
                        .matched())
                .isEqualTo(3);
        assertThatThrownBy(() -> windlass.dlq().delete(JobFilter.ANY.error(""), Bulk.NOW))
                .hasMessageContaining("needs a filter");
        assertThat(queue().counts().dead()).isEqualTo(3);
    }

    @Test
    void aPacedReplayKeepsToItsRateAndTakesNoJobTwice() {
        windlass.enqueueAll(jobs(12, QueueFixture::job));
        worker.giveUp(worker.claim(12), "no");
        List<Integer> steps = new ArrayList<>();
        Bulk paced = Bulk.NOW
                .rate(new Rate(100, ofSeconds(1)))
                .progress(result -> steps.add(drain(12, Outcome.GaveUp.permanently(Failure.of("still no")))
                        .size()));

        long began = System.nanoTime();
        assertThat(windlass.dlq().replay(JobFilter.ALL, paced).changed()).isEqualTo(12);

        assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThanOrEqualTo(ofMillis(100));
        assertThat(steps).containsExactly(5, 5, 2);
    }
}
