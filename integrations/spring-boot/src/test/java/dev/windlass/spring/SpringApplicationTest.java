package dev.windlass.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.api.ApiServer;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobState;
import dev.windlass.localredis.TestRedis;
import dev.windlass.spring.Applications.Receipt;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

/** What depends on {@code SpringApplication}'s own start-up sequence. */
class SpringApplicationTest {
    @ImportAutoConfiguration(WindlassAutoConfiguration.class)
    static class Shop implements ApplicationRunner {
        private final ApplicationContext context;
        boolean workerRanBeforeRunner;
        List<Enqueued> published = List.of();

        Shop(ApplicationContext context) {
            this.context = context;
        }

        @Override
        public void run(ApplicationArguments arguments) {
            workerRanBeforeRunner = getRole(context, "windlassWorker").running().isPresent();
            published = context.getBean(Windlass.class).publish("order.paid", new Receipt(1));
        }

        @JobHandler(events = "order.paid")
        void send(Receipt receipt) {}
    }

    private static Role<?> getRole(ApplicationContext context, String name) {
        return context.getBean(name, Role.class);
    }

    private static ConfigurableApplicationContext runShop(String... properties) {
        return new SpringApplicationBuilder(Shop.class)
                .bannerMode(Banner.Mode.OFF)
                .properties("windlass.redis=" + TestRedis.url(), "windlass.namespace=test-" + Ids.next())
                .properties("windlass.timeout=30s", "windlass.scheduler.enabled=false")
                .properties(properties)
                .run();
    }

    @Test
    void startsTheWorkerAfterRunnersAndDeliversTheirEvents() {
        try (var context = runShop()) {
            Shop shop = context.getBean(Shop.class);

            assertThat(shop.workerRanBeforeRunner).isFalse();
            assertThat(shop.published).hasSize(1);
            assertThat(Applications.ended(
                                    context.getBean(Windlass.class),
                                    shop.published.getFirst().id())
                            .state())
                    .isEqualTo(JobState.SUCCEEDED);
        }
    }

    @Test
    void startsTheWorkerBeforeRunnersOnRequest() {
        try (var context = runShop("windlass.worker.start-after-runners=false")) {
            assertThat(context.getBean(Shop.class).workerRanBeforeRunner).isTrue();
        }
    }

    @Test
    void servesTheDashboardAndTheApiBehindTokens() throws Exception {
        String token = "t".repeat(32);
        try (var context = runShop(
                        "windlass.dashboard.enabled=true",
                        "windlass.dashboard.port=0",
                        "windlass.dashboard.tokens=read:" + token);
                HttpClient http = HttpClient.newHttpClient()) {
            int port =
                    ((ApiServer) getRole(context, "windlassDashboard").running().orElseThrow()).port();
            var queues = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/v1/queues"));
            var text = HttpResponse.BodyHandlers.ofString();

            assertThat(http.send(queues.build(), text).statusCode()).isEqualTo(401);
            assertThat(http.send(
                                    queues.header("Authorization", "Bearer " + token)
                                            .build(),
                                    text)
                            .body())
                    .contains("\"receipts\"");
            assertThat(http.send(
                                    queues.uri(URI.create("http://127.0.0.1:" + port + "/"))
                                            .build(),
                                    text)
                            .body())
                    .contains("<html", "receipts");
        }
    }
}
