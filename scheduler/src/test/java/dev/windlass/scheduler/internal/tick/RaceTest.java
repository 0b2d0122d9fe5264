package dev.windlass.scheduler.internal.tick;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.cron.Cron;
import dev.windlass.job.NewJob;
import dev.windlass.schedule.Overlap;
import dev.windlass.schedule.Schedule;
import dev.windlass.spi.scheduler.LeaderLock;
import dev.windlass.spi.scheduler.TickSequence;
import dev.windlass.testing.Namespace;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RaceTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    /** Each is told that it leads, as a deposed leader would believe, so only the cursors keep them apart. */
    @Test
    void fiveLeadersRacingOnFiveHundredSchedulesMakeOneJobPerTick() {
        Windlass windlass = namespace.connectOnClock();
        List<String> queues = List.of("q0", "q1", "q2");
        IntStream.range(0, 500)
                .forEach(n -> windlass.schedules()
                        .set(Schedule.of("s" + n, Cron.of("* * * * * *"), NewJob.of(queues.get(n % 3), n))
                                .overlap(Overlap.ALLOW)));
        List<TickDispatcher> leaders = Stream.generate(
                        () -> new TickDispatcher(windlass.runtime().createSchedulerStore(), () -> {}))
                .limit(5)
                .toList();
        leaders.forEach(dispatcher ->
                dispatcher.startFiring(new LeaderLock.Leader(TickSequence.NEVER, false, 0, queues, List.of())));

        for (int second = 0; second <= 3; second++) {
            namespace.clock().advance(ofSeconds(Math.min(second, 1)));
            do {
                leaders.forEach(TickDispatcher::runIteration);
                LockSupport.parkNanos(100_000);
            } while (leaders.stream().anyMatch(TickDispatcher::hasCallInFlight));
        }

        assertThat(leaders.stream()
                        .mapToLong(dispatcher -> dispatcher.getCounts().fired().get())
                        .sum())
                .isEqualTo(1500);
        assertThat(windlass.queues().list().stream()
                        .mapToLong(queue -> queue.counts().waiting())
                        .sum())
                .isEqualTo(1500);
        assertThat(windlass.schedules().runs("s499", 10, null).items())
                .extracting(tick -> tick.scheduledFor().getSecond())
                .containsExactly(3, 2, 1);
    }
}
