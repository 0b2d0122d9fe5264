package dev.windlass.scheduler;

import static dev.windlass.scheduler.Waiting.until;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.error.ConflictException;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.TestRedis;
import dev.windlass.schedule.Missed;
import dev.windlass.schedule.Overlap;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.Schedules;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

class LeadershipTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private static long enqueued(Windlass windlass) {
        return windlass.queues().get("work").totals().enqueued();
    }

    private static void awaitATick(Windlass windlass) {
        long before = enqueued(windlass);
        until(() -> enqueued(windlass) > before);
    }

    private static Schedule often() {
        return Schedule.every("s", ofMillis(200), NewJob.of("work", 1))
                .overlap(Overlap.ALLOW)
                .missed(Missed.SKIP);
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it freezes a process with a signal")
    void eachTickHasOneJobThroughAFreezeAReturnAndAKill() throws Exception {
        Windlass windlass = namespace.connect();
        Schedules schedules = windlass.schedules();
        SchedulerProcess a = namespace.closeLater(new SchedulerProcess(TestRedis.url(), namespace.name()));
        until(() -> a.leads(schedules.scheduler()));
        Scheduler b = namespace.closeLater(Scheduler.on(windlass).start());
        schedules.set(often());
        awaitATick(windlass);

        a.signal("STOP");
        until(b::isLeader);
        awaitATick(windlass);
        a.signal("CONT");
        awaitATick(windlass);
        b.close();
        until(() -> a.leads(schedules.scheduler()));

        Scheduler c = namespace.closeLater(Scheduler.on(windlass).start());
        awaitATick(windlass);
        a.close();
        until(c::isLeader);
        awaitATick(windlass);
        schedules.pause("s");

        List<Long> times = new HandWorker(windlass, "work")
                .claim(500).stream()
                        .map(job -> job.options()
                                .origin()
                                .scheduledFor()
                                .toInstant()
                                .toEpochMilli())
                        .toList();
        assertThat(times).hasSize((int) enqueued(windlass));
        assertThat(times)
                .isEqualTo(Stream.iterate(times.get(0), time -> time + 200)
                        .limit(times.size())
                        .toList());
    }

    /** The host's clock, which holds up any firing loop that reads it while it is shut. */
    private static final class GatedClock extends Clock {
        private final CompletableFuture<Void> opened = new CompletableFuture<>();
        private volatile boolean shut;

        @Override
        public Instant instant() {
            if (shut && Thread.currentThread().getName().equals("windlass-firing")) {
                opened.join();
            }
            return Instant.now();
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    }

    @Test
    void aLeaderWhoseLoopIsWedgedLosesTheLockAndSaysSo() {
        GatedClock gate = new GatedClock();
        Windlass windlass = namespace.connect(TestRedis.url(), options -> options.clock(Clock.systemUTC()));
        Scheduler wedged =
                namespace.closeLater(Scheduler.on(namespace.connect(TestRedis.url(), options -> options.clock(gate)))
                        .start());
        namespace.closeLater(() -> gate.opened.complete(null));
        until(wedged::isLeader);
        Scheduler standby = namespace.closeLater(Scheduler.on(windlass).start());
        windlass.schedules().set(often());

        gate.shut = true;
        until(standby::isLeader);
        awaitATick(windlass);
        assertThat(wedged.isLeader()).isFalse();
        assertThat(wedged.health().problems()).contains("the firing loop makes no progress");

        gate.opened.complete(null);
        until(() -> wedged.health().ready());
    }

    /** The clock stands still, so the lock can never lapse: only the leader's word hands it over. */
    @Test
    void aCleanStopHandsTheLockOver() {
        Windlass windlass = namespace.connectOnClock();
        Scheduler first = namespace.closeLater(Scheduler.on(windlass).start());
        until(first::isLeader);
        Scheduler second = namespace.closeLater(Scheduler.on(windlass).start());
        assertThatThrownBy(() -> Scheduler.on(windlass).runOnce()).isInstanceOf(ConflictException.class);

        first.close();
        until(second::isLeader);
        SimpleMeterRegistry meters = new SimpleMeterRegistry();
        new SchedulerMetrics(second).bindTo(meters);
        assertThat(meters.get("windlass.scheduler.leader").gauge().value()).isEqualTo(1);
        assertThat(windlass.schedules().scheduler().leader()).isEqualTo(second.id());

        second.close();
        assertThat(windlass.schedules().scheduler().alive()).isFalse();
    }
}
