package dev.windlass.api;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ScheduleTest {
    private final TestApi api = Servers.OPEN;
    private final String id = TestApi.fresh("nightly");
    private final String path = "/v1/schedules/" + id;

    @Test
    void aScheduleIsSetPausedRunAndDeleted() {
        api.send("PUT", path, "{\"queue\": \"q\", \"cron\": \"0 25 * * *\"}").isProblem(400, "25");
        String body = "{\"queue\": \"" + id + "\", \"cron\": \"0 3 * * *\", \"payload\": [1.0,  2]}";
        assertThat(api.send("PUT", path, body).is(200).text()).contains("[1.0,  2]");
        assertThat(api.get(path).at("/nextRunAt")).endsWith("T03:00:00Z");
        assertThat(api.get("/v1/schedules").each("id")).contains(id);
        assertThat(api.post(path + "/pause", "").at("/paused")).isEqualTo("true");
        assertThat(api.post(path + "/resume", "").at("/paused")).isEqualTo("false");

        assertThat(api.get(api.post(path + "/trigger", "").is(202).header("location"))
                        .at("/schedule"))
                .isEqualTo(id);
        api.post(path + "/backfill", "{\"from\": \"2020-01-01T00:00:00Z\"}").isProblem(400, "to", "is required");
        String range = "{\"from\": \"2020-01-01T00:00:00Z\", \"to\": \"2020-01-03T00:00:00Z\"}";
        assertThat(api.post(path + "/backfill", range).is(202).each("id")).hasSize(2);
        assertThat(api.get(path + "/runs").each("kind")).containsExactlyInAnyOrder("trigger", "backfill", "backfill");

        api.send("DELETE", path, "").is(204);
        api.get(path).isProblem(404, "there is no schedule");
    }
}
