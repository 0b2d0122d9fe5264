package dev.windlass.internal.client.bulk;

import dev.windlass.error.NotFoundException;
import dev.windlass.internal.store.bulk.BulkRecord;
import dev.windlass.internal.store.bulk.BulkStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Bounds what bulk changes keep in Redis. */
final class BulkRetention {
    private static final long SELECTION_TTL_MILLIS = Duration.ofHours(1).toMillis();
    private static final long CHANGE_TTL_MILLIS = Duration.ofHours(24).toMillis();

    /** A selection that was written this recently may still be growing or about to start, so it is never evicted. */
    private static final long MIN_SELECTION_AGE_MILLIS = Duration.ofMinutes(1).toMillis();

    private static final int MAX_RECORDS_PER_STATE = 100;
    private static final long MAX_UNCONFIRMED_JOBS = 2_000_000;

    private BulkRetention() {}

    /** Deletes the expired changes, and returns the others. */
    static List<BulkRecord> purge(BulkStore store) {
        List<BulkRecord> records = new ArrayList<>(store.readAll());
        for (BulkRecord expired : findExpired(records, store.nowMillis())) {
            try {
                // Ending the change first keeps a concurrent confirmation from starting on deleted chunks.
                BulkRecord ended = store.update(
                        expired.id(), (record, now) -> record.equals(expired) ? record.fail("expired", now) : record);
                if (ended.end() != null) {
                    store.delete(ended);
                }
            } catch (NotFoundException _) {
                // Another process has deleted the change.
            }
            records.remove(expired);
        }
        return records;
    }

    static boolean isPastTtl(BulkRecord record, long now) {
        return now - record.updatedAt() >= (record.start() == null ? SELECTION_TTL_MILLIS : CHANGE_TTL_MILLIS);
    }

    /** The records that are past their TTL, and the oldest selections and finished changes beyond the limits. */
    static List<BulkRecord> findExpired(List<BulkRecord> records, long now) {
        List<BulkRecord> expired = new ArrayList<>();
        int selectionCount = 0;
        int finishedCount = 0;
        long unconfirmedJobCount = 0;
        for (BulkRecord record : records.stream()
                .sorted(Comparator.comparingLong(BulkRecord::updatedAt).reversed())
                .toList()) {
            boolean overLimit = false;
            if (record.start() == null) {
                overLimit = ++selectionCount > MAX_RECORDS_PER_STATE || unconfirmedJobCount >= MAX_UNCONFIRMED_JOBS;
                overLimit &= now - record.updatedAt() >= MIN_SELECTION_AGE_MILLIS;
                unconfirmedJobCount += record.end() == null ? record.counts().matched() : 0;
            } else if (record.end() != null) {
                overLimit = ++finishedCount > MAX_RECORDS_PER_STATE;
            }
            if (overLimit || isPastTtl(record, now)) {
                expired.add(record);
            }
        }
        return expired;
    }
}
