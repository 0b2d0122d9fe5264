package dev.windlass.internal.client;

import dev.windlass.audit.Audit;
import dev.windlass.audit.Change;
import dev.windlass.error.StorageException;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.AuditStore;
import dev.windlass.job.Page;
import dev.windlass.job.internal.Pages;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Implements {@link Audit} for one actor. */
public final class RedisAudit implements Audit {
    private static final Logger LOG = LoggerFactory.getLogger(RedisAudit.class);

    private final AuditStore store;
    private final String actor;

    public RedisAudit(ScriptExecutor redis, String actor) {
        this.store = new AuditStore(redis);
        this.actor = actor;
    }

    @Override
    public String actor() {
        return actor;
    }

    @Override
    public void record(String action, String target, String detail) {
        try {
            store.append(actor, action, target, detail);
        } catch (StorageException e) {
            LOG.warn("Could not write the audit entry for {}: {}", action, e.getMessage());
        }
    }

    @Override
    public List<Change> latest(int limit) {
        return store.readLatest(Validation.range("limit", limit, 1, AuditStore.MAX_ENTRIES));
    }

    @Override
    public Page<Change> list(int limit, @Nullable String cursor) {
        Validation.range("limit", limit, 1, Page.MAX_LIMIT);
        if (cursor != null && !cursor.matches("\\d{1,15}-\\d{1,4}")) {
            throw Pages.badCursor();
        }
        List<Change> changes = latest(AuditStore.MAX_ENTRIES);
        List<String> cursors = computeCursors(changes);
        int from = cursor == null ? 0 : cursors.indexOf(cursor);
        if (from < 0) {
            // The entry at the cursor has been trimmed from the log, and so has every older one.
            return new Page<>(List.of(), null);
        }
        int to = Math.min(from + limit, changes.size());
        return new Page<>(changes.subList(from, to), to < changes.size() ? cursors.get(to) : null);
    }

    /** An entry's cursor is its time, and its index among the entries of that millisecond, counted from the oldest. */
    private static List<String> computeCursors(List<Change> newestFirst) {
        Map<Instant, Integer> entryCounts = new HashMap<>();
        List<String> cursors = new ArrayList<>();
        for (Change change : newestFirst.reversed()) {
            cursors.add(change.at().toEpochMilli() + "-" + entryCounts.merge(change.at(), 1, Integer::sum));
        }
        return cursors.reversed();
    }
}
