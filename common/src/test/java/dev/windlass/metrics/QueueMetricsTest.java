package dev.windlass.metrics;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Collections;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class QueueMetricsTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final MeterRegistry registry = new SimpleMeterRegistry();

    private QueueMetrics bind(Windlass windlass) {
        QueueMetrics metrics = new QueueMetrics(windlass.queues());
        metrics.bindTo(registry);
        return metrics;
    }

    private double up() {
        return registry.get("windlass.redis.up").gauge().value();
    }

    @Test
    void aScrapeFindsTheQueuesWithTheirDepthAgeAndTotals() {
        Windlass windlass = namespace.connectOnClock();
        bind(windlass);
        windlass.enqueueAll(Collections.nCopies(5, NewJob.of("mail", 1)));
        HandWorker worker = new HandWorker(windlass, "mail");
        worker.giveUp(worker.claim(2), "no");
        namespace.clock().advance(ofSeconds(90));

        assertThat(up()).isEqualTo(1);
        assertThat(registry.get("windlass.queue.jobs")
                        .tags("queue", "mail", "state", "waiting")
                        .gauge()
                        .value())
                .isEqualTo(3);
        assertThat(registry.get("windlass.queue.jobs")
                        .tags("state", "dead")
                        .gauge()
                        .value())
                .isEqualTo(2);
        assertThat(registry.get("windlass.queue.oldest.waiting").timeGauge().value(TimeUnit.SECONDS))
                .isEqualTo(90);
        assertThat(registry.get("windlass.queue.enqueued").functionCounter().count())
                .isEqualTo(5);

        windlass.queues().delete("mail", true);
        await().atMost(ofSeconds(60))
                .until(() -> up() == 1 && registry.getMeters().size() == 1);
    }

    @Test
    void noQueueHasAValueWhileRedisIsAway() {
        LocalRedis redis = namespace.closeLater(LocalRedis.builder().start());
        namespace.connect(redis.url(), options -> options).enqueue(NewJob.of("mail", 1));
        QueueMetrics metrics = bind(namespace.connect(redis.url(), options -> options.timeout(ofMillis(300))));
        await().atMost(ofSeconds(60)).until(() -> up() == 1);
        Meter held = registry.get("windlass.queue.workers").meter();

        redis.kill();
        metrics.refresh();

        assertThat(up()).isZero();
        assertThat(registry.getMeters()).hasSize(1);
        assertThat(held.measure().iterator().next().getValue()).isNaN();
    }
}
