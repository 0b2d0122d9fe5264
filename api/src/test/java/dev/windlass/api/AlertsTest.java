package dev.windlass.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.api.server.ServerLimits;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.schedule.Schedule;
import org.junit.jupiter.api.Test;

class AlertsTest {
    private final TestApi api = Servers.GUARDED;

    private TestApi.Answer alerts(String token) {
        return api.get("/v1/alerts", "Authorization", "Bearer " + token);
    }

    @Test
    void aTokenSeesTheFindingsOfTheQueuesThatItMayRead() {
        String report = TestApi.fresh("report");
        String mail = TestApi.fresh("mail");
        api.dead(report, "no data");
        api.dead(mail, "no address");

        assertThat(alerts("all-read").is(200).each("queue")).contains(report, mail);
        assertThat(alerts("all-read").each("kind")).endsWith("redis-durability");
        assertThat(alerts("mixed").is(200).each("queue"))
                .contains(report)
                .allMatch(queue -> queue.startsWith("report-"));
        assertThat(alerts("mixed").each("problem")).contains("1 job died of: no data");
        alerts("all-enqueue").is(403);
    }

    @Test
    void aLimitedTokenSeesSharedFindingsThatAffectItsQueues() {
        try (LocalRedis redis = LocalRedis.builder().start();
                TestApi limited = new TestApi(
                        redis.url(), ofSeconds(30), ServerLimits.standard(), "read@mail:mail,read@report:report")) {
            limited.send("GET", "/health/readiness", "").is(200);
            limited.windlass
                    .schedules()
                    .set(Schedule.read("hourly", "{\"every\": \"1h\", \"queue\": \"mail\"}".getBytes(UTF_8)));
            redis.command("CONFIG", "SET", "maxmemory", "1");

            assertThat(limited.get("/v1/alerts", "Authorization", "Bearer mail").each("kind"))
                    .contains("redis-full", "no-scheduler");
            assertThat(limited.get("/v1/alerts", "Authorization", "Bearer report")
                            .each("kind"))
                    .containsExactly("redis-full");
        }
    }
}
