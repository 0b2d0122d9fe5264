package dev.windlass.worker;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.spi.worker.JobId;
import dev.windlass.testing.RawQueue;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PayloadTest extends Rig {
    private static final AtomicBoolean CANARY_LOADED = new AtomicBoolean();

    record Line(String sku, int count) {}

    record Order(long id, List<Line> lines, Optional<String> note) {}

    record Open(
            @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) @Nullable
            Object typed,

            @Nullable Object plain,
            @Nullable Map<Class<?>, Integer> keyed) {}

    static final class Canary {
        static {
            CANARY_LOADED.set(true);
        }
    }

    private JobInfo run(String json) {
        return ended(windlass.enqueue(NewJob.of("raw", JsonText.parse(json))).id());
    }

    @Test
    void aPayloadThatDoesNotFitIsDeadAtOnceAndNamesItsField() {
        start(Worker.on(windlass).handle("raw", Order.class, (job, attempt) -> {}));

        Map.of(
                        "{\"lines\":[]}", "payload.id: ",
                        "{\"id\":1,\"lines\":null}", "payload.lines: ",
                        "{\"id\":1.5,\"lines\":[]}", "payload.id: ",
                        "{\"id\":1,\"lines\":[{\"sku\":\"a\",\"count\":\"two\"}]}", "payload.lines[0].count: ",
                        "[]", "payload: ")
                .forEach((json, field) -> {
                    JobInfo job = run(json);
                    assertThat(job.reason()).isEqualTo("bad-payload");
                    assertThat(job.error()).startsWith(field);
                    assertThat(job.attempts()).hasSize(1);
                });
        assertThat(run("{\"id\":1,\"lines\":[],\"addedLater\":true}").state()).isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void aPayloadThatNamesAClassLoadsNone() {
        String canary = "\"" + PayloadTest.class.getName() + "$Canary\"";
        start(Worker.on(windlass).handle("raw", Open.class, (job, attempt) -> {}));

        assertThat(run("{\"plain\":{\"@class\":" + canary + "}}").state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(run("{\"typed\":{\"@class\":" + canary + "}}").reason()).isEqualTo("bad-payload");
        assertThat(run("{\"keyed\":{" + canary + ":1}}").reason()).isEqualTo("bad-payload");
        assertThat(CANARY_LOADED).isFalse();
    }

    @Test
    void rejectsAHandlerWhoseTypeCannotBeDecoded() {
        record Load(Class<?> type) {}

        assertThatThrownBy(() -> Worker.on(windlass).handle("raw", Load.class, (job, attempt) -> {}))
                .hasMessageStartingWith("payload.type: is a Class");
    }

    @Test
    void retriesAJobWithAnUnknownEnumConstant() {
        enum Channel {
            EMAIL
        }
        record Notify(Channel channel) {}
        start(Worker.on(windlass).handle("raw", Notify.class, (job, attempt) -> {}));

        JobInfo job = ended(windlass.enqueue(
                        NewJob.of("raw", Map.of("channel", "SMS")),
                        o -> o.maxAttempts(2).backoff(AT_ONCE))
                .id());

        assertThat(job.attempts()).hasSize(2);
        assertThat(job.error()).startsWith("payload.channel: is unknown to this worker");
    }

    @Test
    void everyByteSurvivesDelayRetryDeathAndReplay() {
        Map<String, List<String>> seen = new ConcurrentHashMap<>();
        start(Worker.on(windlass).handle("raw", JsonText.class, (job, attempt) -> {
            seen.computeIfAbsent(attempt.jobId(), id -> new CopyOnWriteArrayList<>())
                    .add(job.text());
            throw new IOException("again");
        }));

        for (String json : List.of(
                "9223372036854775807",
                "1.00000000000000000000000000001",
                "[]",
                "{}",
                "null",
                "\"👩‍👩‍👧 \\u00e9\"",
                "{\"z\": 1,  \"a\":2}")) {
            String id = windlass.enqueue(
                            NewJob.of("raw", JsonText.parse(json)),
                            o -> o.delay(ofMillis(5)).maxAttempts(2).backoff(AT_ONCE))
                    .id();
            ended(id);
            windlass.dlq().replay(id);

            assertThat(ended(id).payload()).hasToString(json);
            assertThat(seen.get(id)).containsExactly(json, json, json, json);
        }
    }

    @Test
    void aMissingOrDamagedRecordIsSetAsideAndTheQueueMovesOn() {
        List<String> ids = upTo(10).stream().map(n -> enqueue()).toList();
        RawQueue.tamper(windlass, "records", ids.get(2), null);
        RawQueue.tamper(windlass, "records", ids.get(5), "this is not a job's record");

        start((job, attempt) -> {});

        awaitSuccesses(8);
        assertThat(ended(ids.get(2)).reason()).isEqualTo("corrupt");
        assertThat(ended(ids.get(5)).reason()).isEqualTo("corrupt");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMissingOrDamagedPackCostsOnlyItsOwnJobs(boolean missing) {
        LocalRedis redis = ownRedis();
        String records = RedisKeys.key(namespace.name(), "mail", "records");
        enqueue(5, Mail::new);
        for (String field : RawQueue.read(windlass, "mail").hash("records").keySet()) {
            if (missing) {
                redis.command("HDEL", records, field);
            } else {
                redis.command("HSET", records, field, "this is not a pack");
            }
        }
        enqueue(3, Mail::new);

        start((job, attempt) -> {});

        awaitSuccesses(3);
        awaitWithTimeout().until(() -> mail().counts().dead() == 5);
        assertThat(windlass.dlq().stream(JobFilter.ANY).map(JobInfo::reason))
                .hasSize(5)
                .containsOnly("corrupt");
    }

    @Test
    void aDamagedStepIsSetAsideToo() {
        LocalRedis redis = ownRedis();
        start((job, attempt) -> {
            attempt.step("first", () -> {});
            throw attempt.snooze(ofHours(1));
        });
        String id = enqueue();
        awaitWithTimeout().until(() -> job(id).state() == JobState.SCHEDULED);
        redis.command(
                "HSET",
                RedisKeys.key(namespace.name(), "mail", "notes"),
                JobId.parse(id).local() + ":step1",
                "junk");

        windlass.jobs().runNow(id);

        awaitWithTimeout().until(() -> mail().counts().dead() == 1);
        assertThat(windlass.dlq().list(JobFilter.ANY, 1, null).items().get(0).reason())
                .isEqualTo("corrupt");
    }
}
