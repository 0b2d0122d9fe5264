package dev.windlass.scheduler;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** Waits long enough for a busy machine. */
final class Waiting {
    private Waiting() {}

    static void until(Callable<Boolean> condition) {
        Awaitility.await().atMost(ofSeconds(60)).pollInterval(ofMillis(20)).until(condition);
    }
}
