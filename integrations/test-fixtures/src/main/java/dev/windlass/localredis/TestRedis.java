package dev.windlass.localredis;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One Redis for all the tests of a JVM, which are isolated by namespace. A test that stops, fills or
 * reconfigures its server starts a {@link LocalRedis} of its own.
 */
public final class TestRedis {
    private static @Nullable String url;

    private TestRedis() {}

    /** The URL of {@link SharedRedis}, or of a {@link LocalCluster} with {@code WINDLASS_TEST_TOPOLOGY=cluster}. */
    public static synchronized String url() {
        if (url == null) {
            url = start(System.getenv().getOrDefault("WINDLASS_TEST_TOPOLOGY", ""));
        }
        return url;
    }

    private static String start(String topology) {
        return switch (topology.strip().toLowerCase(Locale.ROOT)) {
            case "cluster" -> LocalCluster.start().url();
            case "", "standalone" -> SharedRedis.getUrl();
            default ->
                throw new IllegalStateException(
                        "WINDLASS_TEST_TOPOLOGY: expected standalone or cluster, got " + topology);
        };
    }
}
