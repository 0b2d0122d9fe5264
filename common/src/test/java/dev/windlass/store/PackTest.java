package dev.windlass.store;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.store.format.PackedRecords;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.queue.History;
import dev.windlass.queue.QueueSettings;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.JobId;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import dev.windlass.testing.RawQueue;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PackTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connectOnClock();
    private final HandWorker worker = new HandWorker(windlass, "mail");

    private List<String> enqueue(int jobs) {
        List<NewJob> batch = IntStream.range(0, jobs)
                .mapToObj(n -> NewJob.of("mail", "secret-" + n + ";"))
                .toList();
        return windlass.enqueueAll(batch).stream().map(Enqueued::id).toList();
    }

    private String stored() {
        return RawQueue.read(windlass, "mail").hash("records").values().stream()
                .map(LuaTable::text)
                .collect(Collectors.joining());
    }

    @Test
    void eachJobOfALargeClaimGetsItsOwnPayloadWhetherOrNotItsPackWasSplit() {
        List<String> ids = enqueue(300);
        windlass.jobs().cancel(ids.get(40));

        List<ClaimedJob> claimed = worker.claim(500);

        assertThat(claimed).hasSize(299);
        assertThat(claimed)
                .allSatisfy(job -> assertThat(LuaTable.text(job.record().payload()))
                        .isEqualTo("\"secret-" + ids.indexOf(job.id().toString()) + ";\""));
    }

    @Test
    void keepsARunningJobsRecordWhereItsWorkerMayBeAboutToReadIt() {
        List<String> ids = enqueue(5);
        List<ClaimedJob> failing = worker.claim(2);
        String runningId =
                new HandWorker(windlass, "mail").claim(1).getFirst().id().local();
        String pack = runningId.substring(0, Ids.LENGTH - 1);

        worker.fail(failing, "timeout");

        byte[] splitPack = RawQueue.read(windlass, "mail").hash("records").get(pack);
        assertThat(LuaTable.text(new PackedRecords(List.of(pack), List.of(splitPack)).getRecord(runningId)))
                .endsWith("\"secret-2;\"");
        assertThat(LuaTable.text(splitPack)).doesNotContain("secret-0;", "secret-1;", "secret-3;");
        assertThat(windlass.jobs().stream(JobFilter.ANY)).map(JobInfo::id).hasSameElementsAs(ids);
    }

    @Test
    void aDeletedJobsPayloadIsGoneAtOnceAndItsNeighboursStay() {
        List<String> ids = enqueue(5);
        worker.succeed(worker.claim(2));

        windlass.jobs().delete(ids.get(1));

        assertThat(stored()).doesNotContain("secret-1;").contains("secret-0;", "secret-2;");
        assertThat(windlass.jobs().get(ids.get(0)).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(worker.claim(5)).hasSize(3);
    }

    @Test
    void aTrimmedJobIsGoneThoughItsPackIsNot() {
        windlass.queues().update("mail", QueueSettings.NONE.history(new History(ofDays(1), 1, 1 << 20)));
        List<String> ids = enqueue(5);

        worker.succeed(worker.claim(3));

        assertThatThrownBy(() -> windlass.jobs().get(ids.get(0))).isInstanceOf(NotFoundException.class);
        assertThat(windlass.jobs().get(ids.get(4)).state()).isEqualTo(JobState.WAITING);
    }

    @Test
    void aDeadJobKeepsNoOtherPayloadAlive() {
        enqueue(5);
        worker.giveUp(worker.claim(1), "no such address");
        worker.succeed(worker.claim(5));

        namespace.clock().advance(ofDays(8));
        windlass.queues().runMaintenance("mail");

        assertThat(stored()).contains("secret-0;").doesNotContain("secret-1;", "secret-4;");
    }

    @Test
    void theJobsOfADamagedPackAreClaimedWithNoRecordAndTheQueueMovesOn() {
        List<String> damaged = enqueue(3);
        enqueue(2);
        String pack = JobId.parse(damaged.get(0)).local().substring(0, Ids.LENGTH - 1);
        RedisClientRuntime.of(windlass.runtime())
                .redis()
                .run(
                        Script.writing("tamper", RedisKeys.QUEUE),
                        "mail",
                        new LuaTable().put("key", "records").put("field", pack).put("value", "\u00ff"));

        List<ClaimedJob> claimed = worker.claim(5);
        worker.giveUp(claimed.subList(0, 3), "damaged");

        assertThat(claimed).extracting(job -> job.record() != null).containsExactly(false, false, false, true, true);
        assertThat(windlass.dlq().stream(JobFilter.ANY))
                .extracting(JobInfo::id)
                .containsExactlyInAnyOrderElementsOf(damaged);
    }
}
