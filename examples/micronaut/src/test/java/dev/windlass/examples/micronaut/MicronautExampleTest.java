package dev.windlass.examples.micronaut;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.localredis.TestRedis;
import io.micronaut.context.ApplicationContext;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class MicronautExampleTest {
    @Test
    void aBeanRunsAJobAndTheWorkerLeavesBeforeItsClientCloses() throws TimeoutException {
        String namespace = "test-" + UUID.randomUUID();
        Map<String, Object> properties =
                Map.of("windlass.redis", TestRedis.url(), "windlass.namespace", namespace, "shop.sender", "the shop");
        try (Windlass outside =
                Windlass.connect(TestRedis.url(), o -> o.namespace(namespace).timeout(ofSeconds(30)))) {
            try (ApplicationContext context = ApplicationContext.run(properties)) {
                String id = context.getBean(Receipts.class).request(42);
                assertThat(outside.jobs().awaitResult(id, String.class, ofMinutes(1)))
                        .isEqualTo("receipt 42 from the shop");
                assertThat(outside.workers().list()).hasSize(1);
            }
            assertThat(outside.workers().list()).isEmpty();
        }
    }
}
