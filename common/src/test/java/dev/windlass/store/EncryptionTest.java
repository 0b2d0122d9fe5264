package dev.windlass.store;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.cron.Cron;
import dev.windlass.dlq.Cause;
import dev.windlass.error.KeyReusedException;
import dev.windlass.error.MissingKeyException;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.TestRedis;
import dev.windlass.schedule.Schedule;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.RawQueue;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Clients with different keys on one queue. The fixture's own client has none. */
class EncryptionTest extends QueueFixture {
    private static final String OLD_KEY = "old:AAECAwQFBgcICQoLDA0ODw==";
    private static final String NEW_KEY = "new:ICEiIyQlJicoKSorLC0uLw==";

    private final Windlass withOldKey = connect(OLD_KEY);

    private Windlass connect(String keys) {
        return namespace.connect(
                TestRedis.url(), options -> options.clock(namespace.clock()).encryptionKeys(keys));
    }

    private static NewJob createKeyedJob(String key, String payload) {
        return job(payload).with(options -> options.idempotencyKey(key));
    }

    private void addDeadJob(Windlass client) {
        client.enqueue(job(1));
        HandWorker clientWorker = new HandWorker(client, QUEUE);
        clientWorker.giveUp(clientWorker.claim(1), "rejected");
    }

    @Test
    void readsJobsFromBeforeEncryptionAndBeforeARotation() {
        Windlass rotated = connect(NEW_KEY + "," + OLD_KEY);
        add("a");
        withOldKey.enqueue(job("b"));
        rotated.enqueue(job("c"));

        assertThat(payloads(new HandWorker(rotated, QUEUE).claim(3))).containsExactly("a", "b", "c");
    }

    @Test
    void comparesIdempotentJobsFromBeforeEncryptionAndBeforeARotation() {
        Windlass rotated = connect(NEW_KEY + "," + OLD_KEY);
        windlass.enqueue(createKeyedJob("none", "same"));
        withOldKey.enqueue(createKeyedJob("old", "same"));
        rotated.enqueue(createKeyedJob("new", "same"));

        for (String key : List.of("none", "old", "new")) {
            assertThat(rotated.enqueue(createKeyedJob(key, "same")).duplicate()).isTrue();
            assertThatThrownBy(() -> rotated.enqueue(createKeyedJob(key, "other")))
                    .isInstanceOf(KeyReusedException.class);
        }
    }

    @Test
    void treatsARepeatAsADuplicateWithoutTheKeyOfItsDigest() {
        withOldKey.enqueue(createKeyedJob("key", "same"));

        assertThat(windlass.enqueue(createKeyedJob("key", "same")).duplicate()).isTrue();
        assertThat(connect(NEW_KEY).enqueue(createKeyedJob("key", "same")).duplicate())
                .isTrue();
    }

    @Test
    void countsACauseOnceAcrossKeys() {
        Windlass rotated = connect(NEW_KEY + "," + OLD_KEY);
        List.of(windlass, withOldKey, rotated, rotated).forEach(this::addDeadJob);

        assertThat(rotated.dlq().summary(IN_QUEUE)).containsExactly(new Cause(QUEUE, "rejected", 4));
        assertThat(rotated.dlq().stream(IN_QUEUE.cause("rejected"))).hasSize(4);
    }

    @Test
    void namesTheMissingKey() {
        String id = withOldKey.enqueue(job(1)).id();

        assertThatThrownBy(() -> connect(NEW_KEY).jobs().get(id))
                .isInstanceOf(MissingKeyException.class)
                .hasMessageContainingAll("key \"old\"", "only new", "WINDLASS_ENCRYPTION_KEYS");
    }

    @Test
    void keepsAnExpiringJobAvailableWhenAWorkerLacksItsKey() {
        withOldKey.enqueue(job("a"), options -> options.expiresIn(ofSeconds(2)).maxAttempts(1));
        ClaimedJob claimed = worker.claim(1).getFirst();
        assertThat(claimed.record().isEncrypted()).isTrue();

        worker.exchange(List.of(AttemptReport.missingKey(claimed)), 0);

        assertThat(withOldKey.jobs().get(claimed.id().toString()).state()).isEqualTo(JobState.WAITING);
    }

    @Test
    void erasesWithoutTheKey() {
        withOldKey.enqueue(job(1), options -> options.tags("customer-42"));

        assertThat(windlass.jobs().erase("customer-42").erased()).isEqualTo(1);
    }

    @Test
    void makesTheFormat1ReleaseRejectTheQueue() {
        add(1);
        worker.claim(1);
        assertThat(RawQueue.read(windlass, QUEUE).counters().number("format")).isEqualTo(1);

        withOldKey.enqueue(job(1));

        assertThat(RawQueue.read(windlass, QUEUE).counters().number("format")).isEqualTo(2);
    }

    @Test
    void reencryptsADeclaredScheduleWithoutUndoingAnEdit() {
        Schedule declared = Schedule.of("report", Cron.of("0 3 * * *"), job("declared"));
        withOldKey.schedule(declared);
        withOldKey.schedules().set(Schedule.of("report", Cron.of("0 3 * * *"), job("edited")));

        connect(NEW_KEY + "," + OLD_KEY).schedule(declared);
        Windlass withNewKey = connect(NEW_KEY);
        withNewKey.schedule(declared);

        assertThat(withNewKey.schedules().get("report").payload().text()).isEqualTo("\"edited\"");
    }

    @Test
    void startsARunWithoutTheKey() {
        withOldKey.schedule("report", Cron.of("0 3 * * *"), job("declared"));

        windlass.schedules().trigger("report");

        assertThat(payloads(new HandWorker(withOldKey, QUEUE).claim(1))).containsExactly("declared");
    }
}
