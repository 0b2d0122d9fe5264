package dev.windlass.internal.store.attempt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.store.job.PreparedJob;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.retry.RetryDecision;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.ClaimedJob;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Encodes attempt reports as batches of jobs with the same values, so that Redis decodes those values once per batch. */
public final class AttemptReportEncoder {
    /** Successes may be reordered, and their times interleave a little. Other reports keep their order. */
    private static final int SUCCESS_BATCHES_TO_SEARCH = 4;

    private AttemptReportEncoder() {}

    /** The fields {@code successes}, {@code reports} and {@code reportCount} of a request to {@code ack_and_claim.lua}. */
    static LuaTable encode(String workerId, List<AttemptReport> reports, ValueCipher cipher) {
        return encode(
                workerId,
                reports,
                cipher,
                job -> job.record() == null
                        ? 0
                        : job.record().header().length + job.record().payload().length);
    }

    /** {@code recordBytes} returns the size of a job's header and payload, for a caller that does not have the record. */
    public static LuaTable encode(
            String workerId, List<AttemptReport> reports, ValueCipher cipher, ToIntFunction<ClaimedJob> recordBytes) {
        List<Batch> successes = new ArrayList<>();
        List<Batch> others = new ArrayList<>();
        for (AttemptReport report : reports) {
            boolean succeeded = report.verdict() instanceof RetryDecision.Succeed;
            findBatch(report, succeeded ? successes : others, succeeded ? SUCCESS_BATCHES_TO_SEARCH : 1, cipher)
                    .add(report, recordBytes);
        }
        return new LuaTable()
                .put("successes", encodeBatches(workerId, successes))
                .put("reports", encodeBatches(workerId, others))
                .put("reportCount", reports.size());
    }

    private static @Nullable List<LuaTable> encodeBatches(String workerId, List<Batch> batches) {
        return batches.isEmpty()
                ? null
                : batches.stream().map(batch -> batch.encode(workerId)).toList();
    }

    private static Batch findBatch(AttemptReport report, List<Batch> batches, int searchCount, ValueCipher cipher) {
        for (int i = batches.size() - 1; i >= Math.max(0, batches.size() - searchCount); i--) {
            if (haveSameValues(batches.get(i).first, report)) {
                return batches.get(i);
            }
        }
        batches.add(new Batch(report, cipher));
        return batches.getLast();
    }

    /** Whether the reports differ only in what a batch lists for each job: the id, result, group and delay. */
    private static boolean haveSameValues(AttemptReport first, AttemptReport second) {
        if (first.startedAt() != second.startedAt()
                || first.endedAt() != second.endedAt()
                || !first.job().token().equals(second.job().token())) {
            return false;
        }
        if (first.verdict() instanceof RetryDecision.Succeed) {
            return second.verdict() instanceof RetryDecision.Succeed;
        }
        boolean bothRetry =
                first.verdict() instanceof RetryDecision.Retry && second.verdict() instanceof RetryDecision.Retry;
        return Objects.equals(first.outcome(), second.outcome())
                && (bothRetry
                        ? isScheduleRun(first) == isScheduleRun(second)
                        : first.verdict().equals(second.verdict()));
    }

    private static boolean isScheduleRun(AttemptReport report) {
        return report.job().options().origin().schedule() != null;
    }

    private static final class Batch {
        final AttemptReport first;
        final ValueCipher cipher;
        final List<String> ids = new ArrayList<>();
        final List<Object> results = new ArrayList<>();
        final List<Object> groups = new ArrayList<>();
        final List<Object> delays = new ArrayList<>();
        long bytes;

        Batch(AttemptReport first, ValueCipher cipher) {
            this.first = first;
            this.cipher = cipher;
        }

        void add(AttemptReport report, ToIntFunction<ClaimedJob> recordBytes) {
            switch (report.verdict()) {
                case RetryDecision.Succeed success -> {
                    String group = report.job().options().group();
                    addValue(
                            results,
                            success.result() == null
                                    ? null
                                    : cipher.encrypt(success.result().bytes()));
                    addValue(groups, group == null ? null : PreparedJob.groupName(group));
                    bytes += report.bytes() + recordBytes.applyAsInt(report.job());
                }
                case RetryDecision.Retry retry -> addValue(delays, retry.delay().toMillis());
                case RetryDecision.Postpone postpone ->
                    addValue(delays, postpone.delay().toMillis());
                case RetryDecision.Die _, RetryDecision.Return _ -> {}
            }
            ids.add(report.job().id().local());
        }

        /** False stands for each earlier job that has no such value. */
        private void addValue(List<Object> values, @Nullable Object value) {
            if (value != null) {
                if (values.size() < ids.size()) {
                    values.addAll(Collections.nCopies(ids.size() - values.size(), false));
                }
                values.add(value);
            }
        }

        LuaTable encode(String workerId) {
            LuaTable batch = new LuaTable()
                    .put("token", first.job().token())
                    .put("ids", ids)
                    .put("results", results.isEmpty() ? null : results)
                    .put("groups", groups.isEmpty() ? null : groups)
                    .put("delays", delays.isEmpty() ? null : delays);
            Outcome outcome = first.outcome();
            if (outcome instanceof Outcome.Suspended(byte[] request)) {
                return new LuaTable()
                        .put("token", first.job().token())
                        .put("ids", ids)
                        .put("suspension", request);
            }
            if (outcome != null && !(first.verdict() instanceof RetryDecision.Succeed)) {
                batch.put("attempt", encodeAttemptRecord(workerId, outcome).pack());
            }
            return switch (first.verdict()) {
                case RetryDecision.Succeed _ ->
                    batch.put(
                                    "status",
                                    encodeTimes(workerId)
                                            .put("state", "succeeded")
                                            .pack())
                            .put("bytes", bytes);
                // The retry of a schedule's run may turn out to be too late, and the run is then dead with this cause.
                case RetryDecision.Retry retry ->
                    batch.put("decision", "retry")
                            .put("failed", true)
                            .put("cause", isScheduleRun(first) ? encryptCause(retry.failure()) : null);
                case RetryDecision.Die die ->
                    batch.put("decision", "die")
                            .flag("failed", !(outcome instanceof Outcome.Interrupted))
                            .put("reason", die.reason())
                            .put("cause", encryptCause(die.failure()));
                case RetryDecision.Postpone postpone ->
                    batch.put("decision", "postpone").flag("throttle", postpone.hold());
                case RetryDecision.Return _ -> batch.put("decision", "requeue").flag("unknown", first.isUnknown());
            };
        }

        private LuaTable encodeTimes(String workerId) {
            return new LuaTable()
                    .put("worker", workerId)
                    .put("started", first.startedAt())
                    .put("ended", first.endedAt());
        }

        private LuaTable encodeAttemptRecord(String workerId, Outcome outcome) {
            Failure failure = first.failure();
            String interruption = outcome instanceof Outcome.Interrupted interrupted ? interrupted.why() : null;
            return encodeTimes(workerId)
                    .put("outcome", outcome.word())
                    .put("error", encryptText(failure != null ? failure.error() : interruption))
                    .put(
                            "stackTrace",
                            failure == null || failure.stackTrace().isEmpty()
                                    ? null
                                    : encryptText(failure.stackTrace()));
        }

        private byte @Nullable [] encryptText(@Nullable String text) {
            return text == null ? null : cipher.encrypt(text.getBytes(UTF_8));
        }

        /** Scripts count dead jobs by the stored cause. */
        private byte[] encryptCause(Failure failure) {
            return cipher.encryptDeterministically(failure.cause().getBytes(UTF_8));
        }
    }
}
