package dev.windlass.spi.pull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The result of one {@link Report}.
 *
 * @param error why the report was rejected
 * @param cancelled for an extension, whether the job has been cancelled
 * @param leaseExpiresAt for an extension, the new deadline
 */
public record ReportResult(
        Status status,
        @Nullable String error,
        boolean cancelled,
        @Nullable Instant leaseExpiresAt) {
    public static final ReportResult APPLIED = new ReportResult(Status.APPLIED, null, false, null);
    public static final ReportResult STALE = new ReportResult(Status.STALE, null, false, null);

    /** Whether the report had an effect. */
    public enum Status {
        /** The report has been applied, by this call or an earlier one. */
        APPLIED,
        /** The token is authentic, and its claim has ended in another way. */
        STALE,
        /** The token is not authentic, or the report exceeds a limit of the job. */
        REJECTED
    }

    public static ReportResult rejected(String error) {
        return new ReportResult(Status.REJECTED, error, false, null);
    }
}
