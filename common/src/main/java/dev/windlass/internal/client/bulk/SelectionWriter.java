package dev.windlass.internal.client.bulk;

import dev.windlass.internal.store.bulk.BulkCounts;
import dev.windlass.internal.store.bulk.BulkRecord;
import dev.windlass.internal.store.bulk.BulkStore;
import dev.windlass.internal.store.bulk.SelectionChunk;
import dev.windlass.job.Bulk;
import dev.windlass.job.BulkChange;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Stores a selection as its batches arrive. A selection that is never completed expires like an unconfirmed one. */
final class SelectionWriter implements JobSelector.Sink {
    private final BulkStore store;
    private final Consumer<Bulk.Result> onProgress;
    private final Set<String> queues = new TreeSet<>();
    private BulkStore.Versioned saved;
    private BulkCounts total = BulkCounts.ZERO;

    SelectionWriter(BulkStore store, BulkRecord.Selection selection, Consumer<Bulk.Result> onProgress) {
        this.store = store;
        this.onProgress = onProgress;
        this.saved = new BulkStore.Versioned(0, BulkRecord.create(selection));
    }

    @Override
    public void accept(SelectionChunk chunk, BulkCounts counts) {
        total = total.plus(counts);
        if (counts.matched() > 0) {
            queues.add(chunk.queue());
        }
        if (!chunk.entries().isEmpty()) {
            saved = store.saveChunk(extend(1), chunk);
        }
        onProgress.accept(total.toDryRunResult());
    }

    /** {@code filterQueue} is named in the target, so it is listed for authorization even if none of its jobs match. */
    BulkChange complete(@Nullable String filterQueue) {
        List<String> queueNames = filterQueue == null ? List.copyOf(queues) : List.of(filterQueue);
        return store.saveQueues(extend(0), queueNames).record().toBulkChange(queueNames, store.nowMillis());
    }

    private BulkStore.Versioned extend(int newChunkCount) {
        return new BulkStore.Versioned(
                saved.version(), saved.record().extendSelection(total, newChunkCount, store.nowMillis()));
    }
}
