package dev.windlass.worker;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.localredis.TestRedis;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The rig's own client has no encryption key. */
class MissingKeyTest extends Rig {
    private final Windlass withKey =
            namespace.connect(TestRedis.url(), options -> options.encryptionKeys("k1:AAECAwQFBgcICQoLDA0ODw=="));

    private void awaitState(String id, JobState state) {
        awaitWithTimeout().until(() -> withKey.jobs().get(id).state() == state);
    }

    private JobInfo runWithKey(String id) {
        start(Worker.on(withKey)
                .handle(Mail.class, (_, attempt) -> attempt.result(attempt.step("id", int.class, () -> 2))));
        withKey.jobs().runNow(id);
        return withKey.jobs().await(id, ofMinutes(1)).orElseThrow();
    }

    @Test
    void postponesAnAtMostOnceJobWithoutUsingItsAttempt() {
        String id =
                withKey.enqueue(new Mail(1), options -> options.maxAttempts(1)).id();
        try (Worker _ = start((_, _) -> {})) {
            assertThat(ended(enqueue()).state()).isEqualTo(JobState.SUCCEEDED);
            awaitState(id, JobState.SCHEDULED);
        }

        assertThat(runWithKey(id).attempts())
                .singleElement()
                .extracting("outcome")
                .isEqualTo("succeeded");
    }

    @Test
    void runsAReadableJobBehindMoreEncryptedJobsThanItHasPermits() {
        withKey.enqueueAll(IntStream.range(0, 600).mapToObj(Mail::new).toList());
        String readableId = enqueue();

        start((_, _) -> {});

        assertThat(ended(readableId).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(mail().totals().succeeded()).isEqualTo(1);
        assertThat(mail().totals().failedAttempts()).isZero();
    }

    @Test
    void postponesAJobWhoseStepsAloneAreEncrypted() {
        String id = enqueue();
        try (Worker _ = start(Worker.on(withKey).handle(Mail.class, (_, attempt) -> {
            attempt.step("id", int.class, () -> 1);
            throw attempt.fail("unavailable", ofHours(1));
        }))) {
            awaitState(id, JobState.RETRYING);
        }
        try (Worker _ = start((_, _) -> {})) {
            windlass.jobs().runNow(id);
            awaitState(id, JobState.SCHEDULED);
        }

        assertThat(runWithKey(id).result()).hasToString("1");
    }
}
