package dev.windlass.series;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.store.queue.SeriesWriter;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.retry.Failure;
import dev.windlass.retry.RetryDecision;
import dev.windlass.testing.Namespace;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SeriesTest {
    private static final RetryDecision SUCCEED = new RetryDecision.Succeed(null);

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connectOnClock();
    private final SeriesWriter writer = writer(windlass);

    private static SeriesWriter writer(Windlass windlass) {
        windlass.enqueueAll(List.of(NewJob.of("mail", 1), NewJob.of("sms", 1)));
        return new SeriesWriter(RedisClientRuntime.of(windlass.runtime()).redis());
    }

    private static Point last(Chart chart) {
        return chart.points().get(chart.points().size() - 1);
    }

    private static long attempts(Chart chart) {
        return chart.points().stream().mapToLong(Point::attempts).sum();
    }

    private void succeedOnce() {
        writer.getCounters("mail").add(SUCCEED, 1, 1);
        writer.flush().join();
    }

    @Test
    void aPointSumsTheWorkersOfItsQueueAndTheNamespaceSumsItsQueues() {
        SeriesWriter other = writer(windlass);
        writer.getCounters("mail").add(SUCCEED, 10, 2_000_000);
        writer.getCounters("sms").add(new RetryDecision.Die("exhausted", Failure.of("no")), 100, 500_000);
        other.getCounters("mail").add(new RetryDecision.Retry(ofSeconds(1), Failure.of("no")), 30, 1_000_000);
        other.getCounters("sms").add(new RetryDecision.Return(), 0, 500_000);
        writer.flush().join();
        other.flush().join();

        Instant now = namespace.clock().instant();
        for (Window window : Window.values()) {
            assertThat(windlass.series().chart(window).points()).hasSize(window.points());
            assertThat(last(windlass.series().chart("mail", window)))
                    .isEqualTo(new Point(now, 2, 1, 1, 0, 20.0, 30.0, 1.5, 2.0));
            assertThat(last(windlass.series().chart(window)))
                    .isEqualTo(new Point(now, 4, 1, 2, 1, 35.0, 100.0, 1.0, 2.0));
        }
    }

    @Test
    void aStepLeavesEachWindowInTurnAndItsPlaceIsUsedAgain() {
        succeedOnce();
        namespace.clock().advance(ofMinutes(59));
        assertThat(windlass.series().chart(Window.HOUR).points().get(0).attempts())
                .isEqualTo(1);

        namespace.clock().advance(ofMinutes(1));
        assertThat(attempts(windlass.series().chart(Window.HOUR))).isZero();
        succeedOnce();
        assertThat(attempts(windlass.series().chart(Window.HOUR))).isEqualTo(1);
        assertThat(attempts(windlass.series().chart(Window.DAY))).isEqualTo(2);

        namespace.clock().advance(ofDays(6));
        assertThat(attempts(windlass.series().chart(Window.DAY))).isZero();
        assertThat(attempts(windlass.series().chart(Window.WEEK))).isEqualTo(2);
        assertThat(last(windlass.series().chart(Window.WEEK)).meanRunMs()).isNull();
    }

    @Test
    void aDeletedQueuesChartsGoAndALateFlushDoesNotBringThemBack() {
        succeedOnce();
        windlass.queues().delete("mail", true);
        succeedOnce();

        assertThat(attempts(windlass.series().chart("mail", Window.WEEK))).isZero();
        assertThat(attempts(windlass.series().chart(Window.WEEK))).isEqualTo(2);
    }

    @Test
    void aSeriesIsBoundedExpiresCountsAResendOnceAndCostsNothingWhenIdle() {
        LocalRedis redis = namespace.closeLater(LocalRedis.builder().start());
        FaultyProxy proxy = namespace.closeLater(new FaultyProxy(redis));
        Windlass client = namespace.connect(proxy.url(), options -> options.clock(namespace.clock()));
        SeriesWriter own = writer(client);
        CompletableFuture<Void> dropped = null;
        for (int minute = 0; minute < 130; minute++) {
            namespace.clock().advance(ofMinutes(1));
            dropped = minute == 100 ? proxy.dropNextReplyTo("windows") : dropped;
            own.getCounters("mail").add(SUCCEED, 1, 1);
            own.flush().join();
        }

        assertThat(dropped).isCompleted();
        assertThat(attempts(client.series().chart("mail", Window.DAY))).isEqualTo(130);
        assertThat(attempts(client.series().chart(Window.DAY))).isEqualTo(130);
        String key = RedisKeys.key(namespace.name(), "mail", "hour");
        assertThat(redis.command("HLEN", key)).isEqualTo("60");
        assertThat(Long.parseLong(redis.command("TTL", key))).isBetween(1L, 3600L);

        redis.command("CONFIG", "RESETSTAT");
        own.flush().join();
        assertThat(redis.command("INFO", "commandstats")).doesNotContain("eval");
    }
}
