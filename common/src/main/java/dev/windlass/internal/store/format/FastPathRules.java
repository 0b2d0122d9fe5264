package dev.windlass.internal.store.format;

import static java.util.Map.entry;

import dev.windlass.spi.worker.WorkerStore;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The one table of which jobs may take the fast paths. A job needs its status until the latest phase that any of its
 * status fields names. Java applies the table at the enqueue, and scripts get it as the module {@code fast_path}.
 */
public final class FastPathRules {
    /** A claim does not count the bytes of jobs whose status it does not read, so a larger record needs its size read. */
    public static final int MAX_RECORD_BYTES = WorkerStore.MAX_SMALL_RECORD_BYTES;

    /** Until when a job needs a status, in order. */
    public enum Phase {
        /** The job has no status unless it fails or someone changes it. */
        NONE,
        /** The status is dropped when the job becomes due. */
        DUE,
        /** The job's index entry has all that a claim needs, so the status is stored and not read. */
        INDEXED,
        /** A claim reads the status, and a success overwrites it. */
        CLAIM,
        /** A success reads the status too. */
        SUCCESS
    }

    private static final Map<String, Phase> PHASE_BY_STATUS_FIELD = Map.ofEntries(
            entry("delay", Phase.DUE),
            entry("runAt", Phase.DUE),
            entry("priority", Phase.INDEXED),
            entry("group", Phase.INDEXED),
            entry("expiresIn", Phase.CLAIM),
            entry("expires", Phase.CLAIM),
            entry("deadline", Phase.CLAIM),
            entry("maxAttempts", Phase.CLAIM),
            entry("noteBytes", Phase.CLAIM),
            entry("corrupt", Phase.CLAIM),
            entry("unique", Phase.SUCCESS),
            entry("replace", Phase.SUCCESS),
            entry("schedule", Phase.SUCCESS),
            entry("mended", Phase.SUCCESS),
            entry("workflow", Phase.SUCCESS),
            entry("steps", Phase.SUCCESS),
            entry("checkpoint", Phase.SUCCESS),
            entry("progress", Phase.SUCCESS),
            entry("log", Phase.SUCCESS));

    private FastPathRules() {}

    /** Until when a new job with these status fields and a record of this size needs a status. */
    public static Phase getPhase(Collection<String> statusFields, int recordBytes) {
        Phase latest = recordBytes > MAX_RECORD_BYTES ? Phase.CLAIM : Phase.NONE;
        for (String field : statusFields) {
            Phase phase = PHASE_BY_STATUS_FIELD.get(field);
            if (phase == null) {
                throw new IllegalArgumentException("status field \"" + field + "\" is not in FastPathRules");
            }
            latest = phase.compareTo(latest) > 0 ? phase : latest;
        }
        return latest;
    }

    public static String toLuaModule() {
        return """
                return {
                  isLarge = function(job) return (job.size or 0) > %1$d end,
                  needsStatusAtClaim = function(job) return (job.size or 0) > %1$d or %2$s end,
                  needsStatusAtSuccess = function(job) return %3$s end,
                }""".formatted(MAX_RECORD_BYTES, formatCondition(Phase.CLAIM), formatCondition(Phase.SUCCESS));
    }

    private static String formatCondition(Phase earliest) {
        return PHASE_BY_STATUS_FIELD.entrySet().stream()
                .filter(row -> row.getValue().compareTo(earliest) >= 0)
                .map(row -> "job." + row.getKey())
                .sorted()
                .collect(Collectors.joining(" or "));
    }
}
