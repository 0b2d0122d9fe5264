package dev.windlass.scheduler;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.store.namespace.WorkerRegistry;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.schedule.Overlap;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.Schedules;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OverlapAfterEditTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connectOnClock();
    private final Schedules schedules = windlass.schedules();
    private final HandWorker oldWorker = new HandWorker(windlass, "old");
    private final HandWorker newWorker = new HandWorker(windlass, "new");

    @Test
    void runInTheNewQueueWaitsForTheRunInTheOldQueue() {
        List<ClaimedJob> oldRun = startRunInOldQueue(Overlap.SKIP);
        setSchedule("new", Overlap.SKIP);
        fireTick();
        fireTick();
        assertThat(newWorker.claim(10)).isEmpty();

        oldWorker.succeed(oldRun);
        runScheduler();
        assertThat(newWorker.claim(10)).hasSize(1);
        assertThat(schedules.runs("s", 10, null).items())
                .extracting(tick -> tick.queue() + " " + tick.outcome())
                .containsExactly("new skipped", "new running", "old moved");
    }

    @Test
    void runWaitsForEveryRunCreatedUnderAllow() {
        List<ClaimedJob> firstRun = startRunInOldQueue(Overlap.ALLOW);
        schedules.trigger("s");
        setSchedule("old", Overlap.WAIT);
        String lastRunId = schedules.trigger("s").id();
        List<ClaimedJob> secondRun = oldWorker.claim(10);
        assertThat(secondRun).hasSize(1);

        oldWorker.succeed(firstRun);
        runScheduler();
        assertThat(oldWorker.claim(10)).isEmpty();

        oldWorker.succeed(secondRun);
        runScheduler();
        assertThat(oldWorker.claim(10)).extracting(job -> job.id().toString()).containsExactly(lastRunId);
    }

    @Test
    void replaceCancelsTheWaitingRunInTheOldQueue() {
        setSchedule("old", Overlap.REPLACE);
        String oldRunId = schedules.trigger("s").id();
        sendHeartbeat("old");
        setSchedule("new", Overlap.REPLACE);
        runScheduler();
        assertThat(windlass.jobs().get(oldRunId).state()).isEqualTo(JobState.WAITING);

        fireTick();
        runScheduler();
        assertThat(windlass.jobs().get(oldRunId).state()).isEqualTo(JobState.CANCELLED);
        assertThat(newWorker.claim(10)).hasSize(1);
    }

    @Test
    void waitingRunInTheOldQueueBlocksOnlyWhileThatQueueHasAWorker() {
        setSchedule("old", Overlap.WAIT);
        schedules.trigger("s");
        sendHeartbeat("old");
        setSchedule("new", Overlap.WAIT);
        fireTick();
        assertThat(newWorker.claim(10)).isEmpty();

        namespace.clock().advance(ofHours(1));
        runScheduler();
        assertThat(newWorker.claim(10)).hasSize(1);
    }

    @Test
    void movingBackDoesNotBlockARunOnItself() {
        setSchedule("old", Overlap.WAIT);
        String runId = schedules.trigger("s").id();
        setSchedule("new", Overlap.WAIT);
        setSchedule("old", Overlap.WAIT);
        schedules.trigger("s");

        assertThat(oldWorker.claim(10)).extracting(job -> job.id().toString()).containsExactly(runId);
    }

    @Test
    void deletingTheScheduleReleasesItsBlockedRun() {
        startRunInOldQueue(Overlap.WAIT);
        setSchedule("new", Overlap.WAIT);
        schedules.trigger("s");
        assertThat(newWorker.claim(10)).isEmpty();
        schedules.delete("s");

        assertThat(newWorker.claim(10)).hasSize(1);
    }

    private void setSchedule(String queue, Overlap overlap) {
        schedules.set(Schedule.every("s", ofSeconds(1), NewJob.of(queue, 1)).overlap(overlap));
    }

    private List<ClaimedJob> startRunInOldQueue(Overlap overlap) {
        setSchedule("old", overlap);
        schedules.trigger("s");
        return oldWorker.claim(1);
    }

    private void sendHeartbeat(String queue) {
        Instant now = namespace.clock().instant();
        List<WorkerInfo.Load> loads = List.of(new WorkerInfo.Load(queue, 1, 0));
        new WorkerRegistry(RedisClientRuntime.of(windlass.runtime()).redis())
                .recordHeartbeat(
                        new WorkerInfo("w1", "host", 1, now, now, false, 0, 0, loads, List.of()), ofSeconds(10));
    }

    private void fireTick() {
        namespace.clock().advance(ofSeconds(1));
        runScheduler();
    }

    private void runScheduler() {
        Scheduler.on(windlass).runOnce();
    }
}
