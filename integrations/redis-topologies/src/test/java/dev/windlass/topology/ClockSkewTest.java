package dev.windlass.topology;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.windlass.Windlass;
import dev.windlass.fixtures.Prerequisites;
import dev.windlass.job.AttemptInfo;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.retry.Backoff;
import dev.windlass.schedule.Schedule;
import dev.windlass.scheduler.Scheduler;
import dev.windlass.worker.Worker;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A host whose clock is wrong, by libfaketime. Without that program the test is skipped. */
class ClockSkewTest extends Rig {
    private static final Duration WAIT = ofSeconds(1);
    private static final Duration LEASE = ofSeconds(10);

    /** Long enough for a renewal, and for a lease that seemed lapsed to be revoked. */
    private static final Duration WORK = ofSeconds(4);

    /** A client, a worker and a scheduler, until standard input closes. */
    static final class Host {
        public static void main(String[] args) throws IOException {
            Windlass windlass =
                    Windlass.connect(args[0], o -> o.namespace(args[1]).timeout(ofSeconds(30)));
            windlass.enqueue(NewJob.of("slow", 0), o -> o.delay(WAIT).backoff(Backoff.of(WAIT)));
            windlass.schedule(Schedule.every("tick", ofMillis(500), NewJob.of("ticks", 0)));
            Scheduler.on(windlass).start();
            Worker.on(windlass)
                    .lease(LEASE)
                    .handle("ticks", Integer.class, (job, attempt) -> {})
                    .handle("slow", Integer.class, (job, attempt) -> {
                        if (attempt.number() == 1) {
                            throw new IOException("once");
                        }
                        Thread.sleep(WORK.toMillis());
                        attempt.result(System.currentTimeMillis());
                    })
                    .start();
            System.in.read();
            System.exit(0);
        }
    }

    private void startHost(String url, int minutes) {
        ProcessBuilder host = new ProcessBuilder(
                        "faketime",
                        "-m",
                        "-f",
                        "%+dm".formatted(minutes),
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        Host.class.getName(),
                        url,
                        namespace.name())
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.INHERIT);
        host.environment()
                .putAll(Map.of(
                        "CLASSPATH", System.getProperty("java.class.path"),
                        "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                        "FAKETIME_FORCE_MONOTONIC_FIX", "0"));
        try {
            Process process = host.start();
            own(() -> {
                process.getOutputStream().close();
                process.waitFor();
            });
        } catch (IOException e) {
            throw Prerequisites.createMissingToolException("faketime is not installed");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {10, -10})
    void delaysLeasesAndSchedulesFollowRedisClock(int minutes) {
        LocalRedis redis = own(LocalRedis.builder().start());
        Windlass windlass = connect(redis.url());
        Instant began = Instant.now();
        startHost(redis.url(), minutes);

        JobInfo job = patiently()
                .ignoreExceptions()
                .pollInterval(ofMillis(200))
                .until(
                        () -> {
                            windlass.queues().runMaintenance("slow");
                            return succeeded(windlass, "slow");
                        },
                        jobs -> !jobs.isEmpty())
                .get(0);

        Instant hostTime = Instant.ofEpochMilli(Long.parseLong(job.result().toString()));
        assertThat(hostTime).isCloseTo(job.finishedAt().plus(ofMinutes(minutes)), within(ofMinutes(1)));
        List<AttemptInfo> attempts = job.attempts();
        assertThat(attempts).extracting(AttemptInfo::outcome).containsExactly("failed", "succeeded");
        assertThat(job.createdAt()).isBetween(began, Instant.now());
        assertThat(attempts.get(0).startedAt())
                .isBetween(began.plus(WAIT), attempts.get(1).startedAt());
        assertThat(attempts.get(1).startedAt()).isBetween(began.plus(WAIT).plus(WAIT.dividedBy(2)), Instant.now());
        assertThat(succeeded(windlass, "ticks")).isNotEmpty();
        assertThat(windlass.schedules().runs("tick", 100, null).items())
                .isNotEmpty()
                .allSatisfy(tick -> assertThat(tick.scheduledFor().toInstant()).isBetween(began, Instant.now()));
    }

    private static List<JobInfo> succeeded(Windlass windlass, String queue) {
        return windlass.jobs().stream(JobFilter.ANY.queue(queue).state(JobState.SUCCEEDED))
                .toList();
    }
}
