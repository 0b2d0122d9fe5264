package dev.windlass.topology;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.windlass.ClientOptions;
import dev.windlass.Windlass;
import dev.windlass.error.StorageException;
import dev.windlass.job.NewJob;
import dev.windlass.retry.Failure;
import dev.windlass.testing.Namespace;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What these tests share. Every password in them contains the word "secret". */
abstract class Rig {
    static final NewJob JOB = NewJob.of("work", 1);

    @RegisterExtension
    final Namespace namespace = new Namespace();

    static ConditionFactory patiently() {
        return Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(ofMillis(50))
                .atMost(ofSeconds(60));
    }

    <T extends AutoCloseable> T own(T resource) {
        return namespace.closeLater(resource);
    }

    Windlass connect(String url) {
        return namespace.connect(url, options -> options);
    }

    /** The failure of an enqueue, which has these words. */
    StorageException refusal(String url, String words) {
        return refusal(url, options -> options, client -> client.enqueue(JOB), words);
    }

    /** Some faults are reported only at the timeout. That starts short, and grows if the machine is too busy for it. */
    StorageException refusal(String url, UnaryOperator<ClientOptions> options, Consumer<Windlass> call, String words) {
        for (int seconds = 1; ; seconds *= 3) {
            Duration timeout = ofSeconds(seconds);
            Windlass client = namespace.connect(url, defaults -> options.apply(defaults.timeout(timeout)));
            StorageException failure = assertThrows(StorageException.class, () -> call.accept(client));
            assertThat(Failure.of(failure).stackTrace()).doesNotContain("secret");
            if (failure.getMessage().contains(words) || seconds > 10) {
                assertThat(failure).hasMessageContaining(words);
                return failure;
            }
        }
    }
}
