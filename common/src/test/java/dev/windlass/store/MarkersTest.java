package dev.windlass.store;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.store.namespace.MarkerStore;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.spi.Markers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MarkersTest extends QueueFixture {
    private final Markers markers =
            new MarkerStore(RedisClientRuntime.of(windlass.runtime()).redis());

    @Test
    void grantsAKeyToOneOfManyConcurrentCallers() {
        long grantedCount = IntStream.range(0, 32)
                .parallel()
                .filter(i -> markers.putIfAbsent("form", "", ofMinutes(1)).isEmpty())
                .count();

        assertThat(grantedCount).isEqualTo(1);
    }

    @Test
    void returnsTheStoredValueUntilItExpires() {
        markers.put("form", "done", ofMinutes(1));
        assertThat(markers.putIfAbsent("form", "", ofMinutes(1))).contains("done");

        pass(ofMinutes(1));

        assertThat(markers.get("form")).isEmpty();
        assertThat(markers.putIfAbsent("form", "", ofMinutes(1))).isEmpty();
    }

    @Test
    void writesAndRemovesWhenRedisIsOutOfMemory() {
        LocalRedis redis = namespace.closeLater(LocalRedis.builder().start());
        Markers onFullRedis = new MarkerStore(RedisClientRuntime.of(
                        namespace.connect(redis.url(), options -> options).runtime())
                .redis());
        redis.command("CONFIG", "SET", "maxmemory", "1");

        assertThat(onFullRedis.putIfAbsent("form", "claimed", ofMinutes(1))).isEmpty();
        assertThat(onFullRedis.get("form")).contains("claimed");
        onFullRedis.remove("form");
        assertThat(onFullRedis.get("form")).isEmpty();
    }
}
