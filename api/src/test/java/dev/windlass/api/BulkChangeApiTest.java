package dev.windlass.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.api.TestApi.Answer;
import dev.windlass.job.JobState;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class BulkChangeApiTest {
    private static final String PATH = "/v1/bulk-changes";

    private final TestApi api = Servers.GUARDED;
    private final String queue = TestApi.fresh("billing");

    private Answer send(String token, String method, String path, String body) {
        return api.send(method, path, body, "Authorization", "Bearer " + token);
    }

    private String selectDeadJobs() {
        String body = "{\"action\": \"delete-dead\", \"queue\": \"" + queue + "\", \"since\": \"1h\"}";
        return PATH + "/"
                + send("all-admin", "POST", PATH, body).is(201).json().get("id").asString();
    }

    private JsonNode getChange(String path) {
        return send("all-read", "GET", path, "").is(200).json();
    }

    @Test
    void executesOnlyTheSelectionAfterTheStartCallHasReturned() {
        api.dead(queue, "selected");
        String path = selectDeadJobs();
        String later = api.dead(queue, "later");
        assertThat(getChange(path).get("remaining").asInt()).isEqualTo(1);

        send("all-admin", "POST", path + "/start", "").is(200);

        Awaitility.await().until(() -> getChange(path).get("state").asString().equals("completed"));
        assertThat(getChange(path).get("changed").asInt()).isEqualTo(1);
        assertThat(api.state(later)).isEqualTo(JobState.DEAD);
    }

    @Test
    void stopsAPacedChange() {
        api.dead(queue, "first");
        api.dead(queue, "second");
        String path = selectDeadJobs();
        send("all-admin", "POST", path + "/start", "{\"rate\": \"1/hour\"}").is(200);

        JsonNode stopped = send("all-admin", "POST", path + "/stop", "").is(200).json();

        assertThat(stopped.get("state").asString()).isEqualTo("stopped");
        assertThat(getChange(PATH).findValuesAsString("id"))
                .contains(stopped.get("id").asString());
    }

    @Test
    void hidesAChangeFromATokenWithoutAccessToItsQueues() {
        api.dead(queue, "private");
        String path = selectDeadJobs();
        send("mail-admin", "POST", path + "/start", "").is(403);
        send("all-admin", "POST", path + "/start", "").is(200);

        send("mail-admin", "GET", path, "").is(403);
        send("mail-admin", "POST", path + "/stop", "").is(403);
        assertThat(send("mail-admin", "GET", PATH, "").is(200).text()).doesNotContain(queue);
    }

    @Test
    void hidesAChangeWithNoMatchesFromATokenWithoutAccessToItsQueue() {
        api.enqueue(queue, "1");

        send("mail-admin", "GET", selectDeadJobs(), "").is(403);
    }
}
