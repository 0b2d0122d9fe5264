package dev.windlass.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.NewJob;
import java.net.URLEncoder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupApiTest {
    private final TestApi api = Servers.OPEN;
    private final String queue = TestApi.fresh("groups");
    private final String path = "/v1/queues/" + queue;

    private String addJob(String group) {
        return api.windlass.enqueue(NewJob.of(queue, 1), o -> o.group(group)).id();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "acme",
                "https://example.com/hook?a=1",
                "a+b c",
                "100%",
                "a/pause",
                "ada@example.com",
                "müller.json"
            })
    void pausesAndResumesAGroupOfAnyName(String group) {
        addJob(group);
        String groupPath = path + "/groups/" + URLEncoder.encode(group, UTF_8).replace("+", "%20");

        assertThat(api.post(groupPath + "/pause", "").is(200).at("/waiting")).isEqualTo("1");
        assertThat(api.get(groupPath).is(200).at("/settings/paused")).isEqualTo("true");
        assertThat(api.get(path + "/group-settings").is(200).each("name")).containsExactly(group);
        assertThat(api.post(groupPath + "/resume", "").is(200).at("/settings/paused"))
                .isEqualTo("false");
    }

    @Test
    void changesOnlyTheNamedSettings() {
        api.send("PATCH", path + "/groups/acme", "{\"maxRunning\": 2, \"rateLimit\": \"5/1m\"}")
                .is(200);

        assertThat(api.send("PATCH", path + "/groups/acme", "{\"maxRunning\": null}")
                        .is(200)
                        .json()
                        .get("settings"))
                .hasToString("{\"maxRunning\":null,\"rateLimit\":\"5/1m\",\"paused\":false}");
    }

    @Test
    void rejectsAnInvalidSetting() {
        api.send("PATCH", path + "/groups/acme", "{\"maxRunning\": 0}").isProblem(400, "maxRunning", "1 or more");
        api.send("PATCH", path, "{\"circuitBreaker\": {\"failures\": 0}}")
                .isProblem(400, "circuitBreaker.failures", "1 to 100");
    }

    @Test
    void listsTheBusiestGroups() {
        addJob("small");
        addJob("large");
        addJob("large");

        assertThat(api.get(path + "/groups").is(200).each("name")).containsExactly("large", "small");
        assertThat(api.get(path + "/group-circuits").is(200).each("name")).isEmpty();
    }

    @Test
    void aPullWorkerGetsNoJobOfAGroupWithAnOpenCircuit() {
        api.send("PATCH", path, "{\"groupCircuitBreaker\": 1}").is(200);
        addJob("down");
        String token = api.post(path + "/claims", "{}").is(200).at("/items/0/token");
        api.post("/v1/reports", "[{\"token\": \"" + token + "\", \"action\": \"fail\", \"error\": \"503\"}]")
                .is(200);
        String otherId = addJob("up");

        assertThat(api.post(path + "/claims", "{\"maxJobs\": 10}").is(200).each("id"))
                .containsExactly(otherId);
        assertThat(api.get(path + "/group-circuits").is(200).each("name")).containsExactly("down");
        api.post(path + "/groups/down/resume", "").is(200);
        assertThat(api.post(path + "/claims", "{}").is(200).at("/items/0/attempt"))
                .isEqualTo("1");
    }

    @Test
    void filtersJobsByExactGroup() {
        String id = addJob("customer-42");
        addJob("customer-421");

        assertThat(api.get(path + "/jobs?group=customer-42").is(200).each("id")).containsExactly(id);
    }
}
