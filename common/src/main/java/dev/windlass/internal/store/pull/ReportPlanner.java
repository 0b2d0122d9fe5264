package dev.windlass.internal.store.pull;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.windlass.internal.json.Json;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.store.attempt.AttemptDataUpdate;
import dev.windlass.internal.store.job.AttemptData;
import dev.windlass.internal.util.Ids;
import dev.windlass.spi.pull.Report;
import dev.windlass.spi.worker.AttemptReport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Decides which {@link Operation} each report of one request stands for. It makes no Redis call. */
final class ReportPlanner {
    private final long now;
    private final ValueCipher cipher;
    private final Map<String, List<Report.Log>> logsByToken;
    private final Map<String, Operation> logUpdateByToken = new HashMap<>();

    ReportPlanner(List<Report> reports, long now, ValueCipher cipher) {
        this.now = now;
        this.cipher = cipher;
        logsByToken = reports.stream()
                .filter(Report.Log.class::isInstance)
                .map(Report.Log.class::cast)
                .collect(groupingBy(Report::token));
    }

    /** All log lines of one job result in the same instance. */
    Operation planOperation(Report report, JobLease lease) {
        Operation requested = switch (report) {
            case Report.End end -> Operation.Completion.of(lease, lease.createReport(end.outcome(), now));
            case Report.Release _ -> Operation.Completion.release(lease);
            case Report.Extend extend -> {
                long leaseMillis = extend.lease() == null
                        ? lease.leaseMillis()
                        : extend.lease().toMillis();
                yield new Operation.Extension(lease, leaseMillis, lease.findExpiryReport(now + leaseMillis), false);
            }
            case Report.Step step ->
                new Operation.Update(
                        lease,
                        createData(lease, List.of(AttemptData.step(step.name(), step.value(), cipher)), null, null, ""),
                        computeDigest(step.token() + step.name()));
            case Report.Checkpoint checkpoint ->
                new Operation.Update(
                        lease,
                        createData(
                                lease,
                                List.of(),
                                cipher.encrypt(checkpoint.value().bytes()),
                                null,
                                ""),
                        null);
            case Report.Progress progress ->
                new Operation.Update(
                        lease,
                        createData(
                                lease,
                                List.of(),
                                null,
                                cipher.encrypt(progress.value().bytes()),
                                ""),
                        null);
            case Report.Log log -> logUpdateByToken.computeIfAbsent(log.token(), token -> planLogUpdate(token, lease));
        };
        // As in a Java worker, the timeout overrides whatever the handler does afterwards.
        AttemptReport timeout = lease.findTimeoutReport(now);
        if (timeout == null) {
            return requested;
        }
        return new Operation.Completion(
                lease,
                timeout,
                requested instanceof Operation.Completion completion ? completion.requestedOutcome() : null);
    }

    private Operation planLogUpdate(String token, JobLease lease) {
        List<Report.Log> logs = Objects.requireNonNull(logsByToken.get(token));
        String lines = logs.stream()
                .map(log -> AttemptData.logLine(now, log.message(), cipher))
                .collect(joining());
        String identity = logs.stream()
                .map(log -> Json.text(log.name()) + Json.text(log.message()))
                .collect(joining());
        return new Operation.Update(
                lease, createData(lease, List.of(), null, null, lines), computeDigest(token + identity));
    }

    /** With encryption, the digest does not let a reader of Redis confirm a guess of the text. */
    private String computeDigest(String text) {
        return Ids.digest(cipher.encryptDeterministically(text.getBytes(UTF_8)));
    }

    private static AttemptDataUpdate createData(
            JobLease lease, List<byte[]> steps, byte @Nullable [] checkpoint, byte @Nullable [] progress, String log) {
        return new AttemptDataUpdate(
                lease.toClaimedJob(), false, steps, checkpoint, progress, log, new CompletableFuture<>());
    }
}
