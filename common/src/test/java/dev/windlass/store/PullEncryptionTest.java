package dev.windlass.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.job.JobState;
import dev.windlass.json.JsonText;
import dev.windlass.localredis.TestRedis;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.pull.ClaimRequest;
import dev.windlass.spi.pull.LeaseExpiry;
import dev.windlass.spi.pull.PullStore;
import dev.windlass.spi.pull.PulledJob;
import dev.windlass.spi.pull.Report;
import dev.windlass.testing.RawQueue;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Pull workers with encryption at rest. The fixture's own clients have no key. */
class PullEncryptionTest extends PullFixture {
    private static final JsonText SECRET = JsonText.parse("\"classified\"");

    private final Windlass encrypting = namespace.connect(
            TestRedis.url(),
            options -> options.clock(namespace.clock())
                    .encryptionKeys("k1:" + Base64.getEncoder().encodeToString(new byte[32])));
    private final PullStore store = encrypting.runtime().pullStore();

    private PulledJob claimWithKey() {
        var request = new ClaimRequest(QUEUE, "w", 1, Duration.ZERO, LEASE, LeaseExpiry.LOSES_WORKER);
        return await(store.claim(request, new CompletableFuture<>())).getFirst();
    }

    @Test
    void nothingThatAWorkerReportsIsStoredAsPlaintext() {
        String id = encrypting.enqueue(job(SECRET)).id();
        String token = claimWithKey().token();
        await(store.report(List.of(
                new Report.Step(token, "classified", SECRET),
                new Report.Checkpoint(token, SECRET),
                new Report.Progress(token, SECRET),
                new Report.Log(token, null, "classified"),
                new Report.End(token, new Outcome.Failed(new Failure("classified", "classified"), Duration.ZERO)))));
        PulledJob retry = claimWithKey();
        await(store.report(List.of(new Report.End(retry.token(), new Outcome.Succeeded(SECRET)))));

        assertThat(List.of(
                        retry.payload(),
                        retry.saved().steps().get("classified"),
                        retry.saved().checkpoint()))
                .containsOnly(SECRET);
        assertThat(encrypting.jobs().get(id).result()).isEqualTo(SECRET);
        assertThat(new String(RawQueue.read(windlass, QUEUE).keys().pack(), ISO_8859_1))
                .doesNotContain("classified");
    }

    @Test
    void aProcessWithoutTheKeyPostponesTheJob() {
        String id = encrypting.enqueue(job(SECRET)).id();

        assertThat(claim(1)).isEmpty();
        assertThat(encrypting.jobs().get(id).state()).isEqualTo(JobState.SCHEDULED);
    }
}
