package dev.windlass.internal.store.pull;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.windlass.error.MissingKeyException;
import dev.windlass.error.StorageException;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.JobOptions;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.pull.ClaimRequest;
import dev.windlass.spi.pull.PulledJob;
import dev.windlass.spi.pull.ReportResult;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.AttemptStateStore.Saved;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.WorkerStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Prepares the jobs of one claim for their worker, as a Java worker does before it starts a handler: loads saved steps, makes
 * the claim of an at-most-once job durable, starts the timeout, and ends corrupt jobs. The usual job needs no Redis call.
 */
final class JobDelivery {
    /** Jobs are requeued once the steps of the earlier jobs exceed this size, which bounds a response. */
    private static final int MAX_SAVED_BYTES = 4 << 20;

    private static final class Entry {
        final ClaimedJob job;
        final JobLease lease;
        Saved saved = Saved.NOTHING;
        long deadline;
        /** Is sent before the job is delivered. After a completion or a stale extension, the job is not delivered. */
        @Nullable
        Operation operation;

        Entry(ClaimedJob job, JobLease lease, long deadline) {
            this.job = job;
            this.lease = lease;
            this.deadline = deadline;
        }

        void end(Outcome outcome) {
            operation = Operation.Completion.of(
                    lease, lease.createReport(outcome, lease.claim().claimedAt()));
        }
    }

    private final ClaimRequest request;
    private final ClaimSession.Grant grant;
    private final WorkerStore workerStore;
    private final ReportSender sender;
    private final Consumer<MissingKeyException> onMissingKey;
    private final List<Entry> entries = new ArrayList<>();
    private long savedBytes;

    JobDelivery(
            ClaimRequest request,
            ClaimSession.Grant grant,
            WorkerStore workerStore,
            ReportSender sender,
            Consumer<MissingKeyException> onMissingKey) {
        this.request = request;
        this.grant = grant;
        this.workerStore = workerStore;
        this.sender = sender;
        this.onMissingKey = onMissingKey;
    }

    /** If this fails, the jobs are requeued, or else return when their leases expire. */
    CompletableFuture<List<PulledJob>> prepareJobs() {
        CompletableFuture<?> loaded = completedFuture(null);
        JobOptions queueOptions = null;
        for (ClaimedJob job : grant.jobs()) {
            if (queueOptions == null && job.options().isEmpty()) {
                queueOptions = JobLease.selectOptions(job, grant.settings());
            }
            Entry entry = addEntry(
                    job,
                    queueOptions != null && job.options().isEmpty()
                            ? queueOptions
                            : JobLease.selectOptions(job, grant.settings()));
            if (job.hasSavedWork() && !(entry.operation instanceof Operation.Completion)) {
                loaded = loaded.thenCompose(_ -> loadSavedState(entry));
            }
        }
        return loaded.thenCompose(_ -> sendOperations()).whenComplete((_, error) -> {
            if (error != null) {
                sender.sendOperations(
                        request.queue(),
                        entries.stream()
                                .<Operation>map(entry -> Operation.Completion.release(entry.lease))
                                .toList());
            }
        });
    }

    private Entry addEntry(ClaimedJob job, JobOptions options) {
        int leaseMillis = Math.toIntExact(request.lease().toMillis());
        JobLease lease = JobLease.of(job, grant.claim(), options, leaseMillis);
        Entry entry = new Entry(job, lease, grant.claim().claimedAt() + leaseMillis);
        AttemptReport onExpiry = lease.findExpiryReport(entry.deadline);
        // A failover that lost the claim would deliver an at-most-once job again.
        boolean durable = lease.getRetryPolicy().maxAttempts() == 1;
        if (job.record() == null) {
            entry.end(Outcome.GaveUp.CORRUPT_RECORD);
        } else if (job.record().isEncrypted()) {
            postponeForMissingKey(entry, workerStore.createMissingKeyError(job.record()));
        } else if (onExpiry != null || durable) {
            entry.operation = new Operation.Extension(lease, leaseMillis, onExpiry, durable);
        }
        entries.add(entry);
        return entry;
    }

    private void postponeForMissingKey(Entry entry, MissingKeyException error) {
        onMissingKey.accept(error);
        entry.operation = Operation.Completion.of(entry.lease, AttemptReport.missingKey(entry.lease.toClaimedJob()));
    }

    private CompletableFuture<?> loadSavedState(Entry entry) {
        if (savedBytes > MAX_SAVED_BYTES) {
            entry.operation = Operation.Completion.release(entry.lease);
            return completedFuture(null);
        }
        return workerStore.openAttemptState(entry.job, () -> true).load().handle((saved, error) -> {
            if (error == null) {
                entry.saved = saved;
                savedBytes += PulledJob.countBytes(saved);
            } else if (Futures.cause(error) instanceof MissingKeyException missingKey) {
                postponeForMissingKey(entry, missingKey);
            } else if (Futures.cause(error) instanceof StorageException failure) {
                throw failure;
            } else {
                entry.end(Outcome.GaveUp.CORRUPT_STEPS);
            }
            return entry;
        });
    }

    private CompletableFuture<List<PulledJob>> sendOperations() {
        List<Operation> operations = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.operation != null) {
                operations.add(entry.operation);
            }
        }
        return sender.sendOperations(request.queue(), operations).thenApply(this::createJobs);
    }

    private List<PulledJob> createJobs(List<ReportResult> operationResults) {
        TokenCodec codec = new TokenCodec(request.queue(), grant.tokenKey());
        List<PulledJob> jobs = new ArrayList<>(entries.size());
        var results = operationResults.iterator();
        boolean limited = grant.settings().maxRunning().isPresent()
                || grant.settings().rateLimit().isPresent();
        for (Entry entry : entries) {
            Instant deadline = entry.operation == null
                    ? Instant.ofEpochMilli(entry.deadline)
                    : results.next().leaseExpiresAt();
            if (deadline != null) {
                int maxAttempts = entry.lease.getRetryPolicy().maxAttempts();
                boolean prefetchable =
                        !limited && maxAttempts > 1 && entry.job.options().group() == null;
                jobs.add(new PulledJob(
                        codec.encode(entry.lease),
                        entry.job,
                        maxAttempts,
                        deadline,
                        entry.lease.getTimeout(),
                        prefetchable,
                        entry.saved));
            }
        }
        return jobs;
    }
}
