package dev.windlass.internal.store.pull;

import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.attempt.AttemptDataUpdate;
import dev.windlass.internal.store.attempt.AttemptReportEncoder;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.JobRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One change that {@code pull/apply_reports.lua} makes to a leased job. */
sealed interface Operation {
    JobLease lease();

    /** Roughly what the operation adds to a request. */
    int countBytes();

    /** How many jobs of a call's batch the operation counts for. */
    default int getCost() {
        return this instanceof Completion completion ? completion.report().cost() : ScriptExecutor.SLOW_PATH_COST;
    }

    /** Whether the operation must be as safe as an accepted job before the worker continues. */
    boolean isDurable();

    /**
     * Ends the attempt.
     *
     * @param requestedOutcome the outcome that the worker reported, or {@link #RELEASED}; null if the worker reported none.
     *     It differs from the outcome in {@code report} if the attempt has timed out
     */
    record Completion(
            JobLease lease, AttemptReport report, @Nullable String requestedOutcome) implements Operation {
        static final String RELEASED = "released";

        static Completion of(JobLease lease, AttemptReport report) {
            return new Completion(lease, report, getOutcome(report));
        }

        static Completion release(JobLease lease) {
            return of(lease, AttemptReport.unstarted(lease.toClaimedJob()));
        }

        /** The outcome's name, as {@code lib/ended_claims.lua} returns it. */
        static String getOutcome(AttemptReport report) {
            return report.outcome() == null ? RELEASED : report.outcome().word();
        }

        @Override
        public int countBytes() {
            return report.bytes();
        }

        @Override
        public boolean isDurable() {
            return false;
        }
    }

    /** Moves the deadline to {@code leaseMillis} from now, or to the end time of {@code onExpiry} if there is one. */
    record Extension(
            JobLease lease, long leaseMillis, @Nullable AttemptReport onExpiry, boolean isDurable)
            implements Operation {
        @Override
        public int countBytes() {
            return 0;
        }

        LuaTable encode(ValueCipher cipher) {
            LuaTable extension = new LuaTable()
                    .put("id", lease.id().local())
                    .put("token", lease.claim().token());
            if (onExpiry == null) {
                return extension.put("leaseMillis", leaseMillis);
            }
            LuaTable report = AttemptReportEncoder.encode(lease.claim().workerId(), List.of(onExpiry), cipher, _ -> 0);
            return extension.put("deadline", onExpiry.endedAt()).put("onExpiry", report);
        }
    }

    /**
     * Saves a step, the checkpoint, the progress or log lines.
     *
     * @param digest identifies a step or log lines, so that a repetition is not appended again
     */
    record Update(
            JobLease lease,
            AttemptDataUpdate data,
            @Nullable String digest) implements Operation {
        @Override
        public int countBytes() {
            return data.bytes();
        }

        @Override
        public boolean isDurable() {
            return data.isDurable();
        }

        LuaTable encode() {
            return data.encode()
                    .put("recordSize", lease.recordBytes() + JobRecord.FIXED)
                    .put(data.steps().isEmpty() ? "logDigest" : "stepDigest", digest);
        }
    }
}
