package dev.windlass.internal.store.bulk;

import dev.windlass.job.Bulk;
import java.util.List;
import java.util.stream.Stream;

/** The counts of a bulk change, or of one batch of it. */
public record BulkCounts(long matched, long changed, long skipped, List<String> skipReasons) {
    public static final BulkCounts ZERO = new BulkCounts(0, 0, 0, List.of());

    private static final int MAX_SKIP_REASONS = 10;

    public BulkCounts {
        skipReasons = skipReasons.stream().limit(MAX_SKIP_REASONS).toList();
    }

    public Bulk.Result toDryRunResult() {
        return new Bulk.Result(matched, 0, skipped, true);
    }

    public BulkCounts plus(BulkCounts other) {
        return new BulkCounts(
                matched + other.matched,
                changed + other.changed,
                skipped + other.skipped,
                Stream.concat(skipReasons.stream(), other.skipReasons.stream()).toList());
    }
}
