package dev.windlass.internal.store.bulk;

import dev.windlass.job.JobState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Up to one batch of a selection's jobs, all from one queue.
 *
 * @param state the state of the index that {@code entries} come from, or null if they are bare ids
 */
public record SelectionChunk(String queue, @Nullable JobState state, List<String> entries) {
    public SelectionChunk slice(int from, int maxSize) {
        return new SelectionChunk(queue, state, entries.subList(from, Math.min(from + maxSize, entries.size())));
    }
}
