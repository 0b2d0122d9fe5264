package dev.windlass.internal.store.job;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobState;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one index of one queue, a page at a time. */
public final class IndexScan {
    private static final Script PAGE = QueueScripts.reading("job/scan_index");

    /** Not an index of a state: every job of the queue, in an order that no change of state affects. */
    public static final String RECORDS = "records";

    /** An entry, and the cursor that goes on after it. */
    public record Entry(String queue, String text, String cursor) {}

    private final ScriptExecutor redis;
    private final String queue;
    private final String index;
    private final LuaTable request;
    private @Nullable CompletableFuture<NavigableSet<String>> runningIds;
    private @Nullable String cursor;
    private boolean ended;

    public IndexScan(ScriptExecutor redis, String queue, String index, @Nullable String cursor) {
        this.redis = redis;
        this.queue = queue;
        this.index = index;
        this.request = new LuaTable().put("index", index);
        this.cursor = cursor;
    }

    /** The indexes that between them hold the jobs in a state, or in any. */
    public static List<String> indexesOf(@Nullable JobState state) {
        if (state == null) {
            return List.of(
                    "running", "suspects", "lines", "waiting", "retrying", "scheduled", "suspended", "dead", "history");
        }
        return switch (state) {
            case WAITING -> List.of("suspects", "lines", "waiting");
            case SUCCEEDED, CANCELLED -> List.of("history");
            default -> List.of(state.toString());
        };
    }

    /** The state of the jobs in an index. The history also has the cancelled ones. */
    public static JobState stateOf(String index) {
        return Stream.of(JobState.values())
                .filter(state -> indexesOf(state).contains(index))
                .findFirst()
                .orElseThrow();
    }

    /** Whether the text is empty, or has the form of a cursor in the index. */
    public static boolean isCursor(String index, String text) {
        return text.matches(
                switch (index) {
                    case "waiting" -> "(-?\\d{1,15})?";
                    case RECORDS -> RecordScan.CURSOR_PATTERN;
                    case "history" -> "(\\d{1,15}\\.\\d{1,9})?";
                    default -> "[\\w-]{0,80}";
                });
    }

    /** Keeps a scan of the dead jobs to the filter's times. */
    public IndexScan within(JobFilter filter) {
        request.put(
                        "since",
                        filter.since() == null
                                ? null
                                : Math.max(0, filter.since().toEpochMilli()))
                .put(
                        "before",
                        filter.until() == null
                                ? null
                                : Math.max(0, filter.until().toEpochMilli() + 1));
        return this;
    }

    /** Turns a scan of the dead jobs around, to go from the oldest up to this entry. */
    public IndexScan oldestFirstUpTo(String entry) {
        request.put("upTo", entry);
        return this;
    }

    public boolean ended() {
        return ended;
    }

    @Nullable
    public String cursor() {
        return cursor;
    }

    /** The next page. It may be empty though the scan has not ended. */
    public CompletableFuture<List<Entry>> next(int limit) {
        if (index.equals(RECORDS)) {
            return RecordScan.readBatch(redis, queue, cursor, limit).thenApply(batch -> {
                cursor = batch.next();
                ended = cursor == null;
                return batch.entries();
            });
        }
        if (index.equals("running")) {
            return readRunningPage(limit);
        }
        return redis.send(PAGE, queue, request.put("limit", limit).put("cursor", cursor))
                .thenApply(page -> {
                    cursor = page.textOrNull("next");
                    ended = cursor == null;
                    List<String> entries = page.texts("entries");
                    List<String> cursors = page.has("cursors") ? page.texts("cursors") : entries;
                    return IntStream.range(0, entries.size())
                            .mapToObj(i -> new Entry(queue, entries.get(i), cursors.get(i)))
                            .toList();
                });
    }

    /**
     * Running jobs are in a hash, whose scan order shifts as jobs start and can repeat an id. Their number is bounded by the
     * workers' concurrency, so all ids are read once and paged in sorted order.
     */
    private CompletableFuture<List<Entry>> readRunningPage(int limit) {
        if (runningIds == null) {
            runningIds = collectRunningIds(new TreeSet<>(), null);
        }
        return runningIds.thenApply(ids -> {
            List<String> page = ids.tailSet(requireNonNullElse(cursor, ""), false).stream()
                    .limit(limit)
                    .toList();
            ended = page.isEmpty() || page.getLast().equals(ids.last());
            cursor = ended ? null : page.getLast();
            return page.stream().map(id -> new Entry(queue, id, id)).toList();
        });
    }

    private CompletableFuture<NavigableSet<String>> collectRunningIds(
            NavigableSet<String> ids, @Nullable String hashCursor) {
        return redis.send(
                        PAGE, queue, request.put("limit", ScriptExecutor.BATCH).put("cursor", hashCursor))
                .thenCompose(page -> {
                    ids.addAll(page.texts("entries"));
                    return page.has("next")
                            ? collectRunningIds(ids, page.text("next"))
                            : CompletableFuture.completedFuture(ids);
                });
    }
}
