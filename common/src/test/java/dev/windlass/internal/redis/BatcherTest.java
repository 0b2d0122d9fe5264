package dev.windlass.internal.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.testing.Namespace;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BatcherTest {
    private record Item(int count, int bytes) implements Batcher.Item {
        @Override
        public void fail(Throwable error) {
            throw new AssertionError(error);
        }
    }

    @RegisterExtension
    final Namespace namespace = new Namespace();

    /** What follows an application's {@code orTimeout} runs on the JDK's one timer thread, and may well enqueue. */
    @Test
    void aCallerThatHoldsTheJdksTimerThreadIsSentThoughTheCrowdHasLeft() throws Exception {
        BlockingQueue<CompletableFuture<Boolean>> calls = new LinkedBlockingQueue<>();
        Batcher<Item> batcher = new Batcher<>(
                RedisClientRuntime.of(namespace.connect().runtime()).redis(), new Batcher.Options(500, true), batch -> {
                    CompletableFuture<Boolean> call = new CompletableFuture<>();
                    calls.add(call);
                    return call;
                });
        batcher.add(new Item(1, 1));
        CompletableFuture<Boolean> first = calls.take();
        for (int caller = 0; caller < 20; caller++) {
            batcher.add(new Item(1, 1));
        }
        // Lingering needs every call to be slow.
        first.completeOnTimeout(true, 5, MILLISECONDS);
        CompletableFuture<Boolean> crowded = calls.take();

        Callable<Boolean> sendAlone = () -> {
            crowded.complete(true);
            batcher.add(new Item(1, 1));
            return calls.poll(10, SECONDS) != null;
        };
        FutureTask<Boolean> sent = new FutureTask<>(sendAlone);
        CompletableFuture.delayedExecutor(5, MILLISECONDS, Runnable::run).execute(sent);

        assertThat(sent.get()).isTrue();
    }
}
