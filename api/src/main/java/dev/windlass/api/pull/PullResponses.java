package dev.windlass.api.pull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import dev.windlass.internal.json.JsonField;
import dev.windlass.job.Origin;
import dev.windlass.json.JsonText;
import dev.windlass.spi.pull.PulledJob;
import dev.windlass.spi.pull.ReportResult;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON bodies of the responses to claims and reports. */
final class PullResponses {
    private PullResponses() {}

    record Claims(List<Job> items, List<Result> reports) {
        static Claims of(List<PulledJob> jobs, List<ReportResult> results) {
            return new Claims(
                    jobs.stream().map(Job::of).toList(), Reports.of(results).items());
        }
    }

    record Reports(List<Result> items) {
        static Reports of(List<ReportResult> results) {
            return new Reports(results.stream().map(Result::of).toList());
        }
    }

    @JsonInclude(Include.NON_NULL)
    record Job(
            String token,
            String id,
            JsonText payload,
            int attempt,
            int maxAttempts,
            String idempotencyKey,
            Instant leaseExpiresAt,
            @Nullable Long timeoutMs,
            boolean prefetchable,
            Map<String, JsonText> steps,
            @JsonInclude(Include.ALWAYS) @Nullable JsonText checkpoint,
            @Nullable String group,
            @Nullable String eventType,
            @Nullable OffsetDateTime scheduledFor,
            @Nullable String parentId,
            @Nullable String traceparent,
            @Nullable String tracestate,
            @JsonInclude(Include.NON_EMPTY) Map<String, String> attributes) {
        static Job of(PulledJob pulled) {
            Origin origin = pulled.job().options().origin();
            return new Job(
                    pulled.token(),
                    pulled.job().id().toString(),
                    pulled.payload(),
                    pulled.attempt(),
                    pulled.maxAttempts(),
                    pulled.job().idempotencyKey(),
                    pulled.leaseExpiresAt(),
                    pulled.timeout().isZero() ? null : pulled.timeout().toMillis(),
                    pulled.prefetchable(),
                    pulled.saved().steps(),
                    pulled.saved().checkpoint(),
                    pulled.job().options().group(),
                    origin.eventType(),
                    origin.scheduledFor(),
                    origin.parentId(),
                    origin.traceparent(),
                    origin.tracestate(),
                    origin.attributes());
        }
    }

    @JsonInclude(Include.NON_NULL)
    record Result(
            String status,
            @Nullable String error,
            @Nullable Boolean cancelled,
            @Nullable Instant leaseExpiresAt) {
        static Result of(ReportResult result) {
            Boolean cancelled = result.leaseExpiresAt() == null ? null : result.cancelled();
            return new Result(JsonField.word(result.status()), result.error(), cancelled, result.leaseExpiresAt());
        }
    }
}
