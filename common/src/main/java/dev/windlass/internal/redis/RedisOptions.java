package dev.windlass.internal.redis;

import dev.windlass.connection.RedisCredentials;
import dev.windlass.connection.RedisTls;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How to reach and use Redis.
 *
 * @param timeout how long a call keeps trying
 * @param clock replaces Redis's clock, in tests
 */
public record RedisOptions(
        String url,
        String namespace,
        int minReplicas,
        Duration timeout,
        @Nullable Clock clock,
        @Nullable Supplier<RedisCredentials> credentials,
        @Nullable RedisTls tls) {
    @Override
    public String toString() {
        // The URL may hold a password.
        return "RedisOptions[" + namespace + "]";
    }
}
