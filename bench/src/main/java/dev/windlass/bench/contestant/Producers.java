package dev.windlass.bench.contestant;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The two ways in which Java contestants enqueue. {@code bench/peers/producers.mjs} mirrors this class. */
final class Producers {
    static final int BATCH_SIZE = 1000;

    private static final int IN_FLIGHT_COUNT = 64;

    private Producers() {}

    static <T> void enqueueInBatches(int jobCount, int batchSize, IntFunction<T> createJob, Consumer<List<T>> enqueue) {
        for (int first = 0; first < jobCount; first += batchSize) {
            enqueue.accept(IntStream.range(first, Math.min(first + batchSize, jobCount))
                    .mapToObj(createJob)
                    .toList());
        }
    }

    /** Makes {@code callCount} calls, {@link #IN_FLIGHT_COUNT} at a time, and waits for all of them. */
    static void callConcurrently(int callCount, IntFunction<CompletionStage<?>> call) {
        AtomicInteger nextIndex = new AtomicInteger();
        List<CompletableFuture<Void>> completions = Stream.generate(CompletableFuture<Void>::new)
                .limit(IN_FLIGHT_COUNT)
                .toList();
        completions.forEach(completion -> callNext(nextIndex, callCount, call, completion));
        completions.forEach(CompletableFuture::join);
    }

    private static void callNext(
            AtomicInteger nextIndex,
            int callCount,
            IntFunction<CompletionStage<?>> call,
            CompletableFuture<Void> completion) {
        int index = nextIndex.getAndIncrement();
        if (index >= callCount) {
            completion.complete(null);
            return;
        }
        call.apply(index).whenComplete((_, error) -> {
            if (error == null) {
                callNext(nextIndex, callCount, call, completion);
            } else {
                completion.completeExceptionally(error);
            }
        });
    }
}
