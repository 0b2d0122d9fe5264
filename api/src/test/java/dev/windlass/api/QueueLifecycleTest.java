package dev.windlass.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class QueueLifecycleTest {
    private final TestApi api = Servers.OPEN;
    private final String queue = TestApi.fresh("lifecycle");
    private final String path = "/v1/queues/" + queue;

    @Test
    void purgeDeletesOnlyPendingJobs() {
        String deadId = api.dead(queue, "error");
        api.enqueue(queue, "1");
        api.post(path + "/jobs", "{\"delay\": \"1h\"}").is(202);

        assertThat(api.post(path + "/purge", "").is(200).at("/deleted")).isEqualTo("2");
        assertThat(api.get(path + "/jobs").each("id")).containsExactly(deadId);
    }

    @Test
    void deletingASubscribedQueueRequiresForce() {
        api.send("PATCH", path, "{\"maxAttempts\": 2}").is(200);
        api.windlass.subscriptions().set("type-" + queue, List.of(queue));

        api.send("DELETE", path, "").isProblem(409, "type-" + queue);
        api.send("DELETE", path + "?force", "").is(204);
    }

    @Test
    void publishesOnlyToTheRequestedQueues() {
        api.windlass.subscriptions().set(queue, List.of(queue, queue + "-2"));

        assertThat(api.post("/v1/events/" + queue + "?queues=" + queue, "1")
                        .is(202)
                        .each("queue"))
                .containsExactly(queue);
    }

    @Test
    void waitingForATrimmedJobReportsThatItHasFinished() {
        String id =
                api.post(path + "/jobs", "{}", "Idempotency-Key", "key").is(202).at("/id");
        api.send("PATCH", path, "{\"history\": {\"maxJobs\": 0}}").is(200);
        api.windlass.jobs().cancel(id);
        api.windlass.queues().runMaintenance(queue);
        api.get("/v1/jobs/" + id).is(404);

        TestApi.Answer answer =
                api.post(path + "/jobs?wait=1m", "{}", "Idempotency-Key", "key").is(200);
        assertThat(List.of(answer.at("/id"), answer.at("/state"))).containsExactly(id, "null");
    }

    @Test
    void aRepeatedTriggerWithOneKeyCreatesOneRun() {
        String schedule = "/v1/schedules/" + queue;
        api.send("PUT", schedule, "{\"every\": \"1h\", \"queue\": \"" + queue + "\"}")
                .is(200);

        String id = api.post(schedule + "/trigger", "", "Idempotency-Key", "key")
                .is(202)
                .at("/id");
        assertThat(api.post(schedule + "/trigger", "", "Idempotency-Key", "key")
                        .is(200)
                        .at("/id"))
                .isEqualTo(id);
        api.send("DELETE", schedule, "").is(204);
    }
}
