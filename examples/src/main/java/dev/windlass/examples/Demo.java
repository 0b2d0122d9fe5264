package dev.windlass.examples;

import static java.time.Duration.ofMinutes;

import dev.windlass.Windlass;
import dev.windlass.localredis.LocalRedis;
import java.time.Duration;
import java.util.function.Consumer;

/** Runs an example against a Redis of its own, which is gone afterwards. */
final class Demo {
    /** Longer than any example needs. */
    static final Duration TIMEOUT = ofMinutes(1);

    /** An example tells its story through {@code say}. */
    @FunctionalInterface
    interface Example {
        void run(Windlass windlass, Consumer<String> say) throws Exception;
    }

    private Demo() {}

    static void run(Example example) throws Exception {
        try (var redis = LocalRedis.builder().start();
                var windlass = Windlass.connect(redis.url())) {
            example.run(windlass, System.out::println);
        }
    }
}
