package dev.windlass.scheduler;

import static dev.windlass.scheduler.Waiting.until;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.cron.Cron;
import dev.windlass.error.StorageException;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.schedule.Overlap;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.ScheduleInfo;
import dev.windlass.schedule.Schedules;
import dev.windlass.schedule.Trouble;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Schedules in a Redis that is damaged, full or deaf. */
class StoreFaultsTest {
    private static final LocalRedis REDIS = LocalRedis.builder().start();

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connect(REDIS.url(), options -> options.clock(namespace.clock()));
    private final Schedules schedules = windlass.schedules();

    @AfterAll
    static void stopRedis() {
        REDIS.close();
    }

    private static Schedule everySecond(String id, String queue) {
        return Schedule.of(id, Cron.of("* * * * * *"), NewJob.of(queue, 1)).overlap(Overlap.ALLOW);
    }

    private String key(String queue, String name) {
        return RedisKeys.key(namespace.name(), queue, name);
    }

    private long enqueued(String queue) {
        return windlass.queues().get(queue).totals().enqueued();
    }

    private void after(Duration time) {
        namespace.clock().advance(time);
        Scheduler.on(windlass).runOnce();
    }

    private Scheduler leader() {
        Scheduler scheduler = namespace.closeLater(Scheduler.on(windlass).start());
        until(scheduler::isLeader);
        return scheduler;
    }

    @Test
    void schedulesThatCannotBeEvaluatedShowWhyAndTheOthersFire() {
        List<String> broken = List.of("definition", "state", "zone");
        broken.forEach(id -> schedules.set(everySecond(id, "work")));
        schedules.set(everySecond("sound", "work"));
        REDIS.command("HSET", key("work", "schedules"), "definition =", "junk", "state", "junk");
        String unknownZone = "local d = cmsgpack.unpack(redis.call('HGET', KEYS[1], 'zone =')) d.zone = 'Mars/Olympus' "
                + "return redis.call('HSET', KEYS[1], 'zone =', cmsgpack.pack(d))";
        REDIS.command("EVAL", unknownZone, "1", key("work", "schedules"));
        after(ofSeconds(1));

        assertThat(enqueued("work")).isEqualTo(1);
        assertThat(schedules.get("zone").error()).contains("Mars/Olympus");
        assertThat(schedules.stream().filter(info -> info.error() != null).map(ScheduleInfo::id))
                .isEqualTo(broken);
        assertThat(schedules.troubles()).extracting(Trouble::schedule).isEqualTo(broken);
        assertThatThrownBy(() -> schedules.trigger("zone")).hasMessageContaining("cannot be evaluated");

        broken.forEach(id -> schedules.set(everySecond(id, "work")));
        after(ofSeconds(1));
        assertThat(schedules.troubles()).isEmpty();
        assertThat(broken)
                .allSatisfy(
                        id -> assertThat(schedules.runs(id, 1, null).items()).hasSize(1));
    }

    @Test
    void aQueueThatRefusesEveryCallHoldsUpNoOther() {
        schedules.set(everySecond("a", "bad"));
        schedules.set(everySecond("b", "good"));
        REDIS.command("SET", key("bad", "meta"), "not a hash");
        Scheduler scheduler = leader();
        namespace.clock().advance(ofSeconds(1));

        until(() -> enqueued("good") == 1 && !scheduler.health().ready());
        REDIS.command("DEL", key("bad", "meta"));
        until(() -> enqueued("bad") == 1 && scheduler.health().ready());
    }

    @Test
    void aMoveThatStopsHalfWayIsFinishedByTheLeaderWithEveryTickOnce() {
        schedules.set(everySecond("s", "old"));
        after(ofSeconds(1));
        REDIS.command("SET", key("new", "schedules"), "not a hash");
        assertThatThrownBy(() -> schedules.set(everySecond("s", "new"))).isInstanceOf(StorageException.class);
        REDIS.command("DEL", key("new", "schedules"));

        namespace.clock().advance(ofSeconds(2));
        leader();
        until(() -> enqueued("new") == 2);
        assertThat(enqueued("old")).isEqualTo(1);
        assertThat(schedules.runs("s", 10, null).items())
                .extracting(tick -> tick.scheduledFor().getSecond())
                .containsExactly(3, 2, 1);
    }

    @Test
    void schedulesResumeWhenAFullRedisHasRoom() {
        schedules.set(everySecond("s", "work"));
        Scheduler scheduler = leader();
        REDIS.command("CONFIG", "SET", "maxmemory", "1");
        try {
            namespace.clock().advance(ofSeconds(1));
            until(() -> String.join(" ", scheduler.health().problems()).contains("is full"));
            assertThatThrownBy(() -> schedules.set(everySecond("t", "work"))).hasMessageContaining("is full");
            assertThat(enqueued("work")).isZero();
            assertThat(scheduler.isLeader()).isTrue();
        } finally {
            REDIS.command("CONFIG", "SET", "maxmemory", "0");
        }
        until(() -> enqueued("work") == 1 && scheduler.health().ready());
    }

    @Test
    void aNewScheduleIsNoticedWhenEveryMessageIsLost() {
        leader();
        REDIS.command("ACL", "SETUSER", "default", "-publish");
        try {
            schedules.set(everySecond("s", "work"));
            namespace.clock().advance(ofSeconds(1));
            until(() -> enqueued("work") == 1);
        } finally {
            REDIS.command("ACL", "SETUSER", "default", "+publish");
        }
    }

    @Test
    void aDeletedScheduleLeavesOnlyItsQueuesMarkBehind() {
        schedules.set(everySecond("s", "work").expectSuccessWithin(ofSeconds(1)));
        after(ofSeconds(3));
        schedules.delete("s");
        HandWorker worker = new HandWorker(windlass, "work");
        worker.succeed(worker.claim(10));

        assertThat(REDIS.command("HLEN", key("work", "schedules"))).isEqualTo("1");
        assertThat(REDIS.command("EXISTS", key("work", "ticks"), key("@", "scheduleEntries"), key("@", "scheduleIds")))
                .isEqualTo("0");
    }

    @Test
    void aQueueWithNoWorkerHasItsDueJobsAndLapsedLeasesSeenTo() {
        windlass.enqueue(NewJob.of("work", 1));
        new HandWorker(windlass, "work").claim(1);
        leader();
        windlass.enqueue(NewJob.of("work", 2), options -> options.delay(ofSeconds(1)));

        namespace.clock().advance(ofSeconds(1));
        until(() -> windlass.queues().get("work").counts().waiting() == 1);
        until(() -> {
            namespace.clock().advance(ofMillis(400));
            return windlass.queues().get("work").counts().waiting() == 2;
        });
    }
}
