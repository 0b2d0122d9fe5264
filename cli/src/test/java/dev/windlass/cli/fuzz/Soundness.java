package dev.windlass.cli.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.cli.admin.crontab.Crontab;
import dev.windlass.cli.admin.crontab.CrontabYaml;
import dev.windlass.cli.config.Config;
import dev.windlass.cron.Cron;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.store.format.JobHeader;
import dev.windlass.internal.store.job.PreparedJob;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Backoff;
import dev.windlass.schedule.Schedule;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** What must hold of whatever a parser accepts: it can be used, and it reads back as it is stored or shown. */
final class Soundness {
    /** Days before the clocks go forward and back in Europe, and the end of a February that has a 29th. */
    private static final List<Instant> AWKWARD = List.of(
            Instant.parse("2030-03-30T23:59:59Z"),
            Instant.parse("2030-10-27T00:30:00Z"),
            Instant.parse("2032-02-28T23:59:59.5Z"));

    private static final PayloadCodec CODEC = new PayloadCodec(List.of());

    private Soundness() {}

    static void refusal(InvalidInputException refusal) {
        assertThat(refusal.getMessage()).isNotBlank().hasSizeLessThan(1000);
    }

    static void duration(Duration duration) {
        assertThat(duration).isBetween(Duration.ZERO, Durations.LONGEST);
        assertThat(Durations.parse("delay", Durations.format(duration))).isEqualTo(duration);
    }

    static void cron(Cron cron) {
        assertThat(Cron.of(cron.expression(), cron.zone())).isEqualTo(cron);
        assertThat(cron.describe()).isNotBlank();
        assertThat(cron.describeClockChanges(AWKWARD.get(0))).isNotNull();
        for (Instant now : AWKWARD) {
            ZonedDateTime next = cron.next(now).orElseThrow();
            assertThat(next.toInstant()).isAfter(now);
            assertThat(cron.previous(next.toInstant())).contains(next);
            assertThat(cron.previous(next.toInstant().minusMillis(1))).isEqualTo(cron.previous(now));
        }
    }

    static Crontab readCrontab(byte[] input) {
        try {
            return Crontab.read(new ByteArrayInputStream(input), "-", Cron.zone("UTC"), null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The file that is printed for it loads, with a handler and the same times for each line. */
    static void crontab(Crontab crontab) {
        List<String> printed =
                CrontabYaml.of(crontab).stream().map(Strings::printable).toList();
        try {
            Path file = Files.write(Files.createTempFile("crontab", ".yaml"), printed);
            try {
                Config config = Config.load(file, Map.of("HOME", "/"));
                assertThat(config.schedules().stream().map(Schedule::cron))
                        .containsExactlyElementsOf(crontab.entries().stream()
                                .map(Crontab.Entry::cron)
                                .toList());
                assertThat(config.queues().values())
                        .hasSameSizeAs(crontab.entries())
                        .allMatch(queue -> queue.handler().isPresent());
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes the jobs through the last checks before Redis, which may still refuse them. */
    static List<NewJob> prepared(List<NewJob> jobs) {
        jobs.forEach(job -> PreparedJob.of(job, CODEC, ValueCipher.NONE));
        return jobs;
    }

    static void jobs(List<NewJob> jobs) {
        for (NewJob job : jobs) {
            payload(job.payload());
            JobOptions given = job.options();
            JobOptions stored = JobHeader.unpack(JobHeader.pack(given));
            assertThat(stored)
                    .extracting(
                            JobOptions::idempotencyKey,
                            JobOptions::uniqueKey,
                            JobOptions::group,
                            JobOptions::maxAttempts,
                            JobOptions::backoff,
                            JobOptions::timeout)
                    .containsExactly(
                            given.idempotencyKey(),
                            given.uniqueKey(),
                            given.group(),
                            given.maxAttempts(),
                            given.backoff(),
                            given.timeout());
            if (given.backoff() != null) {
                backoff(given.backoff());
            }
        }
    }

    static void settings(QueueSettings settings) {
        assertThat(QueueSettings.parse(Json.text(settings)).all()).isEqualTo(settings.all());
        backoff(settings.backoff());
    }

    static void schedule(Schedule schedule) {
        payload(schedule.payload());
        assertThat(Cron.zone(schedule.zone().getId())).isEqualTo(schedule.zone());
        if (schedule.cron() != null) {
            cron(schedule.cron());
        } else {
            Duration interval = schedule.every() != null ? schedule.every() : schedule.after();
            assertThat(interval).isGreaterThanOrEqualTo(Schedule.SHORTEST_INTERVAL);
            duration(interval);
        }
    }

    /** What was cut out of a body is one whole value, in UTF-8. */
    private static void payload(Object payload) {
        byte[] bytes = ((JsonText) payload).bytes();
        assertThat(JsonText.parse(new String(bytes, UTF_8)).bytes()).isEqualTo(bytes);
    }

    private static void backoff(Backoff backoff) {
        for (int failures : List.of(1, 2, 70, Integer.MAX_VALUE)) {
            assertThat(backoff.waitAfter(failures, new Random(failures))).isBetween(Duration.ZERO, Durations.LONGEST);
        }
    }
}
