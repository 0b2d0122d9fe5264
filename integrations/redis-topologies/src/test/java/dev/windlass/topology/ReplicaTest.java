package dev.windlass.topology;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.error.StorageException;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.worker.Worker;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Accepted means stored, on the replica too. */
class ReplicaTest extends Rig {
    private final LocalRedis primary = own(LocalRedis.builder().start());
    private final Windlass windlass = connect(primary.url());
    private LocalRedis replica;

    @BeforeEach
    void startWithAReplica() {
        replica = addReplica(1);
        windlass.enqueue(JOB);
    }

    private LocalRedis addReplica(int nth) {
        LocalRedis added = own(LocalRedis.builder()
                .option("replicaof", "127.0.0.1", String.valueOf(primary.port()))
                .start());
        patiently().until(() -> primary.command("INFO", "replication").split("state=online", -1).length > nth);
        return added;
    }

    private long calls(String command) {
        Matcher stat = Pattern.compile("cmdstat_" + command + ":calls=(\\d+)")
                .matcher(primary.command("INFO", "commandstats"));
        return stat.find() ? Long.parseLong(stat.group(1)) : 0;
    }

    private void awaitABlockedWait() {
        patiently().until(() -> primary.command("INFO", "clients").contains("blocked_clients:1"));
    }

    private long enqueued() {
        return windlass.queues().get("work").totals().enqueued();
    }

    @Test
    void anEnqueueReturnsOnlyOnceTheReplicaHasTheJob() {
        replica.freeze();
        CompletableFuture<Enqueued> answer = windlass.enqueueAsync(JOB);
        awaitABlockedWait();
        assertThat(enqueued()).isEqualTo(2);
        assertThat(answer).isNotDone();

        replica.thaw();
        String id = answer.join().id();
        primary.kill();
        replica.command("REPLICAOF", "NO", "ONE");

        assertThat(connect(replica.url()).jobs().get(id).state()).isEqualTo(JobState.WAITING);
    }

    @Test
    void aShortCountSendsTheScriptAndTheWaitAgainAndPastTheDeadlineGivesTheIds() {
        Windlass impatient = namespace.connect(primary.url(), o -> o.timeout(ofSeconds(3)));
        patiently().ignoreExceptions().until(() -> impatient.enqueue(JOB) != null);
        long before = enqueued();
        replica.freeze();
        primary.command("CONFIG", "RESETSTAT");

        CompletableFuture<Enqueued> answer = impatient.enqueueAsync(JOB);

        StorageException failure = (StorageException)
                answer.handle((job, error) -> Futures.cause(error)).join();
        assertThat(failure).hasMessageContaining("confirmed the write");
        assertThat(failure.outcomeUnknown()).isTrue();
        assertThat(calls("wait")).isGreaterThan(1).isLessThanOrEqualTo(calls("evalsha"));
        assertThat(failure.jobIds())
                .singleElement()
                .satisfies(id -> assertThat(windlass.jobs().get(id).state()).isEqualTo(JobState.WAITING));
        assertThat(enqueued()).isEqualTo(before + 1);
    }

    @Test
    void minReplicasRefusesWithoutThemAndWritesNothing() {
        StorageException failure =
                refusal(primary.url(), o -> o.minReplicas(2), client -> client.enqueue(JOB), "1 of the 2 replicas");
        assertThat(failure.outcomeUnknown() || failure.permanent()).isFalse();
        assertThat(enqueued()).isOne();

        addReplica(2);
        Windlass demanding = namespace.connect(primary.url(), o -> o.minReplicas(2));
        demanding.enqueue(JOB);
        replica.freeze();
        CompletableFuture<Enqueued> answer = demanding.enqueueAsync(JOB);
        awaitABlockedWait();
        assertThat(answer).isNotDone();
        replica.thaw();
        assertThat(answer).succeedsWithin(ofMinutes(1));
    }

    @Test
    void enqueueingGoesOnByDefaultWhenTheReplicaHasDied() {
        Windlass client = namespace.connect(primary.url(), o -> o.timeout(ofSeconds(12)));
        client.enqueue(JOB);

        replica.kill();

        assertThat(client.enqueue(JOB).state()).isEqualTo(JobState.WAITING);
        assertThat(enqueued()).isEqualTo(3);
    }

    @Test
    void aPrimaryThatIsDemotedDuringAWaitRefusesJobsAndTheCallOutlastsIt() {
        replica.freeze();
        CompletableFuture<Enqueued> answer = windlass.enqueueAsync(JOB);
        awaitABlockedWait();

        primary.command("REPLICAOF", "127.0.0.1", String.valueOf(replica.port()));
        refusal(primary.url(), "it is a replica");
        assertThat(answer).isNotDone();
        primary.command("REPLICAOF", "NO", "ONE");
        replica.thaw();

        assertThat(answer).succeedsWithin(ofMinutes(1));
        assertThat(enqueued()).isEqualTo(2);
    }

    @Test
    void anOnlyAttemptStartsOnceTheReplicaHasItsClaimAndOtherJobsDoNotWait() {
        Windlass onClock = namespace.connect(primary.url(), o -> o.clock(namespace.clock()));
        onClock.enqueue(NewJob.of("once", "once"), o -> o.delay(ofSeconds(1)).maxAttempts(1));
        onClock.enqueue(NewJob.of("any", "any"), o -> o.delay(ofSeconds(1)));
        Set<String> ran = ConcurrentHashMap.newKeySet();
        Worker worker = own(Worker.on(onClock)
                .handle("once", String.class, (job, attempt) -> ran.add(job))
                .handle("any", String.class, (job, attempt) -> ran.add(job))
                .start());
        patiently().until(() -> worker.health().ready());
        replica.freeze();

        namespace.clock().advance(ofSeconds(1));
        worker.poll();
        patiently().until(() -> onClock.queues().get("once").counts().running() == 1 && ran.contains("any"));
        awaitABlockedWait();
        assertThat(ran).containsExactly("any");

        replica.thaw();
        patiently().until(() -> ran.contains("once"));
    }
}
