package dev.windlass.api;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PrivateDataApiTest {
    private final TestApi api = Servers.OPEN;
    private final String queue = TestApi.fresh("private");
    private final String path = "/v1/queues/" + queue;

    private String addJob(String tag) {
        return api.post(path + "/jobs", "{\"payload\": 1, \"tags\": [\"" + tag + "\"]}")
                .is(202)
                .at("/id");
    }

    @Test
    void filtersByTheExactTag() {
        String id = addJob("customer-42");
        addJob("customer-421");

        assertThat(api.get(path + "/jobs?tag=customer-42").is(200).each("id")).containsExactly(id);
        assertThat(api.get("/v1/jobs/" + id).at("/tags/0")).isEqualTo("customer-42");
    }

    @Test
    void erasesTheExactTag() {
        String erasedId = addJob("customer-42");
        String keptId = addJob("customer-421");

        assertThat(api.post("/v1/jobs/erase?queue=" + queue, "{\"tag\": \"customer-42\"}")
                        .is(200)
                        .at("/queues/" + queue))
                .isEqualTo("1");

        api.get("/v1/jobs/" + erasedId).is(404);
        api.get("/v1/jobs/" + keptId).is(200);
    }

    @Test
    void rejectsAnErasureWithoutATag() {
        api.post("/v1/jobs/erase", "{}").isProblem(400, "tag", "required");
        api.post("/v1/jobs/erase?tag=", "").isProblem(400, "tag", "is empty");
    }

    @Test
    void warnsThatTheCountLimitStillAppliesToAMaxAge() {
        TestApi.Answer updated =
                api.send("PATCH", path, "{\"history\": {\"maxAge\": \"30d\"}}").is(200);

        assertThat(updated.at("/name")).isEqualTo(queue);
        assertThat(updated.at("/warning")).contains("history.maxJobs (10000)");
    }
}
