package dev.windlass.internal.store.job;

import dev.windlass.error.PartialBatchException;
import dev.windlass.error.StorageException;
import dev.windlass.error.WindlassException;
import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.job.Enqueued;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores a caller's batch: validates all of it, and then sends each queue's jobs in order, until one is rejected. The queues
 * proceed concurrently, so that they share calls.
 */
final class BatchWrite {
    private static final int MAX_PART_BYTES = 1 << 20;

    private final BatchValidator validator;
    private final Function<String, QueueWriter> writers;
    private final List<PreparedJob> jobs;
    private final Map<String, List<Integer>> indexesByQueue = new LinkedHashMap<>();
    private final @Nullable Enqueued[] results;

    BatchWrite(
            MultiQueueBatcher<ValidationRead> validationBatcher,
            Function<String, QueueWriter> writers,
            List<PreparedJob> jobs) {
        this.validator = new BatchValidator(validationBatcher, jobs);
        this.writers = writers;
        this.jobs = jobs;
        this.results = new Enqueued[jobs.size()];
        for (int i = 0; i < jobs.size(); i++) {
            indexesByQueue
                    .computeIfAbsent(jobs.get(i).queue(), _ -> new ArrayList<>())
                    .add(i);
        }
    }

    CompletableFuture<List<Enqueued>> run() {
        return runOnEachQueue(validator::validate)
                .thenCompose(_ -> runOnEachQueue((queue, indexes) -> writeParts(writers.apply(queue), indexes)))
                .thenApply(_ -> listAcceptedJobs());
    }

    /** Fails only once every queue's operation has ended, so that the error accounts for all stored jobs. */
    private CompletableFuture<?> runOnEachQueue(BiFunction<String, List<Integer>, CompletableFuture<?>> operation) {
        List<CompletableFuture<?>> operations = new ArrayList<>(indexesByQueue.size());
        indexesByQueue.forEach((queue, indexes) -> operations.add(
                CompletableFuture.completedFuture(queue).thenCompose(_ -> operation.apply(queue, indexes))));
        return CompletableFuture.allOf(operations.toArray(CompletableFuture<?>[]::new))
                .exceptionallyCompose(_ -> CompletableFuture.failedFuture(combineErrors(operations.stream()
                        .filter(CompletableFuture::isCompletedExceptionally)
                        .map(CompletableFuture::exceptionNow)
                        .toList())));
    }

    /** An unknown outcome takes precedence, and lists the job ids of every queue that has one. */
    private Throwable combineErrors(List<Throwable> errors) {
        List<StorageException> unknownOutcomes = errors.stream()
                .flatMap(error -> error instanceof StorageException failure && failure.outcomeUnknown()
                        ? Stream.of(failure)
                        : Stream.empty())
                .toList();
        Throwable error = unknownOutcomes.isEmpty()
                ? errors.getFirst()
                : unknownOutcomes
                        .getFirst()
                        .withJobIds(unknownOutcomes.stream()
                                .flatMap(failure -> failure.jobIds().stream())
                                .toList());
        List<String> acceptedIds = listAcceptedJobs().stream().map(Enqueued::id).toList();
        return !acceptedIds.isEmpty() && error instanceof WindlassException reason
                ? new PartialBatchException(acceptedIds, jobs.size(), reason)
                : error;
    }

    private CompletableFuture<?> writeParts(QueueWriter writer, List<Integer> indexes) {
        CompletableFuture<?> chain = CompletableFuture.completedFuture(null);
        for (int from = 0, to = 0; from < indexes.size(); from = to) {
            List<PreparedJob> part = new ArrayList<>();
            int byteCount = 0;
            for (int cost = 0; to < indexes.size() && cost < ScriptExecutor.BATCH && byteCount < MAX_PART_BYTES; to++) {
                part.add(jobs.get(indexes.get(to)));
                cost += part.getLast().getCost();
                byteCount += part.getLast().record().length;
            }
            List<Integer> partIndexes = indexes.subList(from, to);
            int partBytes = byteCount;
            chain = chain.thenCompose(_ -> writer.write(part, partBytes))
                    .thenAccept(written -> recordResults(partIndexes, written));
        }
        return chain;
    }

    private void recordResults(List<Integer> indexes, QueueWriter.Written written) {
        for (int i = 0; i < written.accepted().size(); i++) {
            results[indexes.get(i)] = written.accepted().get(i);
        }
        if (written.refusal() != null) {
            throw EnqueueErrors.at(indexes.get(written.accepted().size()), written.refusal());
        }
    }

    private List<Enqueued> listAcceptedJobs() {
        return Stream.of(results).filter(Objects::nonNull).toList();
    }
}
