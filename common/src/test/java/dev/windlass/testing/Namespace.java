package dev.windlass.testing;

import static java.time.Duration.ofSeconds;

import dev.windlass.ClientOptions;
import dev.windlass.Windlass;
import dev.windlass.internal.util.Ids;
import dev.windlass.localredis.TestRedis;
import java.time.Instant;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A namespace of its own in the shared Redis for each test. What the test opens through it is closed afterwards. */
public final class Namespace implements AfterEachCallback {
    private final String name = "test-" + Ids.next();
    private final MovableClock clock = new MovableClock(Instant.parse("2030-01-01T00:00:00Z"));
    private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();

    public String name() {
        return name;
    }

    public MovableClock clock() {
        return clock;
    }

    /** A client on Redis's own clock. */
    public Windlass connect() {
        return connect(TestRedis.url(), options -> options);
    }

    /** A client on {@link #clock()}. */
    public Windlass connectOnClock() {
        return connect(TestRedis.url(), options -> options.clock(clock));
    }

    /** The timeout is long unless the test sets it, so that a busy machine fails no test. */
    public Windlass connect(String url, UnaryOperator<ClientOptions> options) {
        return closeLater(Windlass.connect(
                url, defaults -> options.apply(defaults.namespace(name).timeout(ofSeconds(30)))));
    }

    public <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }
}
