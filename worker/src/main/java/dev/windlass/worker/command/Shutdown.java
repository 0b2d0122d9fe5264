package dev.windlass.worker.command;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Tells whether this JVM has been told to stop. */
final class Shutdown {
    private final CountDownLatch begun = new CountDownLatch(1);

    Shutdown() {
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(this::begin, "windlass-command-shutdown"));
        } catch (IllegalStateException alreadyStopping) {
            begin();
        }
    }

    void begin() {
        begun.countDown();
    }

    boolean hasBegun() {
        return begun.getCount() == 0;
    }

    /** A signal that is sent to many processes may end a command before this JVM has acted on its own. */
    boolean beginsSoon() throws InterruptedException {
        return begun.await(500, TimeUnit.MILLISECONDS);
    }
}
