package dev.windlass.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.windlass.error.NotFoundException;
import dev.windlass.error.PartialBatchException;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.store.format.JobHeader;
import dev.windlass.job.Enqueued;
import dev.windlass.job.NewJob;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.testing.HandWorker;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PublishTest extends QueueFixture {
    private List<Enqueued> publish(String type) {
        return windlass.publish(type, Map.of("id", 7), o -> o.idempotencyKey("event-1"));
    }

    @Test
    void aResendCompletesAPartialFanOutAndMakesNoMore() {
        windlass.subscriptions().set("user.created", List.of("mail", QUEUE));
        set(s -> s.maxWaiting(1));
        add("in the way");

        assertThatThrownBy(() -> publish("user.created"))
                .isInstanceOfSatisfying(
                        PartialBatchException.class,
                        e -> assertThat(e.acceptedIds()).hasSize(1));
        drain(1);
        assertThat(publish("user.created")).extracting(Enqueued::duplicate).containsExactly(true, false);
        assertThat(publish("user.created")).extracting(Enqueued::duplicate).containsExactly(true, true);
    }

    @Test
    void twoTypesOfEventMayShareAKeyAndAQueue() {
        List<String> types = List.of("user.created", "user.deleted");
        types.forEach(type -> windlass.subscriptions().set(type, List.of(QUEUE)));

        assertThat(types)
                .map(type -> info(publish(type).get(0).id()).eventType())
                .isEqualTo(types);
    }

    @Test
    void anEventWithNoSubscriberIsAnError() {
        assertThatThrownBy(() -> publish("user.craeted"))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining("user.craeted");
    }

    @Test
    void publishingToTheRemainingQueuesCompletesAnEventWithNoKey() {
        windlass.subscriptions().set("user.created", List.of("mail", QUEUE));
        set(s -> s.maxWaiting(1));
        add("blocker");
        PartialBatchException partial =
                catchThrowableOfType(PartialBatchException.class, () -> windlass.publish("user.created", 7));
        drain(1);

        windlass.publishTo(partial.remainingQueues(), "user.created", 7, o -> o);

        assertThat(partial.remainingQueues()).containsExactly(QUEUE);
        assertThat(windlass.queues().list())
                .map(queue -> queue.counts().waiting())
                .containsExactly(1L, 1L);
    }

    @Test
    void aFanOutLargerThanTheEnqueueBufferReachesEveryQueue() {
        windlass.subscriptions()
                .set(
                        "saved",
                        IntStream.range(0, 50)
                                .mapToObj(index -> "queue-" + index)
                                .toList());

        assertThat(windlass.publish("saved", "x".repeat(NewJob.MAX_PAYLOAD_BYTES - 2)))
                .hasSize(50);
    }

    @Test
    void handlersGetADifferentKeyForEachQueueAndType() {
        for (String type : List.of("user.created", "user.deleted")) {
            windlass.subscriptions().set(type, List.of("mail", QUEUE));
            publish(type);
        }
        add("not an event", o -> o.idempotencyKey("event-1"));

        assertThat(Stream.concat(worker.claim(3).stream(), new HandWorker(windlass, "mail").claim(2).stream()))
                .map(ClaimedJob::idempotencyKey)
                .hasSize(5)
                .doesNotHaveDuplicates()
                .containsOnlyOnce("event-1");
    }

    @Test
    void anEventJobStoredWithoutTheScopeFlagKeepsThePublishersKey() {
        byte[] header = new LuaTable()
                .put("key", "event-1")
                .put("event", "user.created")
                .pack();

        assertThat(JobHeader.unpackForHandler(QUEUE, header).idempotencyKey()).isEqualTo("event-1");
    }
}
