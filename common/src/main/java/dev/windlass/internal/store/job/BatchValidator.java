package dev.windlass.internal.store.job;

import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.util.Futures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rejects a batch before any of it is stored, if a queue's keys, ordering or {@code maxWaiting} would reject a job. */
final class BatchValidator {
    private final MultiQueueBatcher<ValidationRead> batcher;
    private final List<PreparedJob> jobs;

    BatchValidator(MultiQueueBatcher<ValidationRead> batcher, List<PreparedJob> jobs) {
        this.batcher = batcher;
        this.jobs = jobs;
    }

    /** Validates the jobs at {@code indexes}, which belong to {@code queue}. */
    CompletableFuture<Void> validate(String queue, List<Integer> indexes) {
        List<Integer> keyedIndexes = findFirstUseOfEachKey(indexes);
        List<List<Integer>> windows = keyedIndexes.isEmpty()
                ? List.of(keyedIndexes)
                : keyedIndexes.stream()
                        .gather(Gatherers.windowFixed(ScriptExecutor.BATCH))
                        .toList();
        return Futures.all(
                        windows.stream().map(window -> sendKeys(queue, window)).toList())
                .thenAccept(responses -> checkResponses(queue, indexes, keyedIndexes, responses));
    }

    private CompletableFuture<ValidationRead.Result> sendKeys(String queue, List<Integer> indexes) {
        ValidationRead read =
                new ValidationRead(queue, indexes.stream().map(jobs::get).toList(), new CompletableFuture<>());
        batcher.add(read);
        return read.result();
    }

    private void checkResponses(
            String queue, List<Integer> indexes, List<Integer> keyedIndexes, List<ValidationRead.Result> responses) {
        ValidationRead.Result limits = responses.getFirst();
        List<String> keyStates = responses.stream()
                .flatMap(response -> response.keyStates().stream())
                .toList();
        if (keyStates.contains("key-reused")) {
            throw EnqueueErrors.at(
                    keyedIndexes.get(keyStates.indexOf("key-reused")), EnqueueErrors.of("key-reused", queue, 0));
        }
        if (limits.groupOrdered()) {
            indexes.stream()
                    .filter(index -> jobs.get(index).has("priority"))
                    .findFirst()
                    .ifPresent(index -> {
                        throw EnqueueErrors.at(index, EnqueueErrors.of("priority", queue, 0));
                    });
        }
        if (limits.capacity() != null
                && countNewJobs(indexes, keyedIndexes, keyStates) > Math.max(0, limits.capacity())) {
            throw EnqueueErrors.of("full", queue, limits.maxWaiting());
        }
    }

    /** A job with a unique key may be a duplicate that needs no capacity, so it is not counted. */
    private long countNewJobs(List<Integer> indexes, List<Integer> keyedIndexes, List<String> keyStates) {
        Stream<Integer> withoutKey =
                indexes.stream().filter(index -> jobs.get(index).key() == null);
        Stream<Integer> withNewKey = IntStream.range(0, keyedIndexes.size())
                .filter(i -> keyStates.get(i).equals("new"))
                .mapToObj(keyedIndexes::get);
        return Stream.concat(withoutKey, withNewKey)
                .filter(index -> !jobs.get(index).has("unique"))
                .count();
    }

    private List<Integer> findFirstUseOfEachKey(List<Integer> indexes) {
        Map<String, Integer> firstIndexByKey = new LinkedHashMap<>();
        for (int index : indexes) {
            PreparedJob job = jobs.get(index);
            Integer firstIndex = job.key() == null ? null : firstIndexByKey.putIfAbsent(job.key(), index);
            if (firstIndex != null && !Objects.equals(jobs.get(firstIndex).content(), job.content())) {
                throw EnqueueErrors.at(index, EnqueueErrors.of("key-reused", job.queue(), 0));
            }
        }
        return List.copyOf(firstIndexByKey.values());
    }
}
