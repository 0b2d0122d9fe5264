package dev.windlass.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.internal.store.job.IndexScan;
import dev.windlass.job.JobState;
import dev.windlass.job.internal.Pages;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a job listing continues.
 *
 * @param index one of {@link #listPasses}
 * @param position the {@link IndexScan} cursor within the index, or empty for its start
 */
record JobCursor(String queue, String index, String position, ListedJobs listed) {
    static final JobCursor START = new JobCursor("", "", "", ListedJobs.NONE);

    /**
     * The scans of a listing, in order: each index of the state. A job can move between indexes unseen, so a listing of all states
     * takes only its first jobs from them, and the rest from the records.
     */
    static List<String> listPasses(@Nullable JobState state) {
        List<String> indexes = IndexScan.indexesOf(state);
        return state != null
                ? indexes
                : Stream.concat(indexes.stream(), Stream.of(IndexScan.RECORDS)).toList();
    }

    static JobCursor decode(String text) {
        String[] sections = text.split("\\.", 2);
        String[] parts;
        try {
            parts = new String(Base64.getUrlDecoder().decode(sections[0]), UTF_8).split(" ", -1);
        } catch (IllegalArgumentException _) {
            throw Pages.badCursor();
        }
        if (parts.length != 3 || !listPasses(null).contains(parts[1]) || !IndexScan.isCursor(parts[1], parts[2])) {
            throw Pages.badCursor();
        }
        return new JobCursor(
                parts[0], parts[1], parts[2], sections.length == 1 ? ListedJobs.NONE : ListedJobs.decode(sections[1]));
    }

    String encode() {
        return Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString(String.join(" ", queue, index, position).getBytes(UTF_8))
                + (listed.digests().isEmpty() ? "" : "." + listed.encode());
    }

    /** A job never changes its queue, so the listed jobs of an earlier queue are dropped. */
    JobCursor moveTo(String newQueue, String newIndex, String newPosition) {
        return new JobCursor(newQueue, newIndex, newPosition, newQueue.equals(queue) ? listed : ListedJobs.NONE);
    }

    JobCursor withListed(ListedJobs newListed) {
        return new JobCursor(queue, index, position, newListed);
    }
}
