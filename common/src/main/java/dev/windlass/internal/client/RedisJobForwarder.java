package dev.windlass.internal.client;

import dev.windlass.internal.payload.IdempotencyDigest;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.store.job.DeduplicatingEnqueuer;
import dev.windlass.internal.store.job.PreparedJob;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.spi.JobForwarder;
import dev.windlass.spi.worker.JobId;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Implements {@link JobForwarder}, and hides the stored form of a job from its callers. */
final class RedisJobForwarder implements JobForwarder {
    private record EncodedJob(PreparedJob prepared) implements ForwardedJob {
        @Override
        public String queue() {
            return prepared.queue();
        }

        @Override
        public int sizeInBytes() {
            return prepared.record().length;
        }
    }

    private final DeduplicatingEnqueuer enqueuer;
    private final PayloadCodec codec;
    private final ValueCipher cipher;

    RedisJobForwarder(DeduplicatingEnqueuer enqueuer, PayloadCodec codec, ValueCipher cipher) {
        this.enqueuer = enqueuer;
        this.codec = codec;
        this.cipher = cipher;
    }

    @Override
    public String assignJobId(NewJob job) {
        return new JobId(job.queue(), PreparedJob.of(job, codec, cipher).id()).toString();
    }

    @Override
    public @Nullable String findFormat1Digest(NewJob job, JsonText encodedPayload) {
        return PreparedJob.findFormat1Digest(job, codec)
                .filter(digest -> !digest.equals(IdempotencyDigest.digest(encodedPayload.bytes(), job.options())))
                .orElse(null);
    }

    @Override
    public ForwardedJob prepare(NewJob job, String jobId, Duration age, @Nullable String format1Digest) {
        return new EncodedJob(PreparedJob.of(job, codec, cipher, format1Digest)
                .forwarded(JobId.parse(jobId).local(), age));
    }

    @Override
    public CompletableFuture<Result> send(String queue, List<ForwardedJob> jobs) {
        return enqueuer.send(queue, unwrapJobs(jobs)).thenApply(sent -> new Result(sent.accepted(), sent.refusal()));
    }

    @Override
    public CompletableFuture<?> expireMarkers(String queue, List<ForwardedJob> jobs) {
        return enqueuer.settle(queue, unwrapJobs(jobs));
    }

    private static List<PreparedJob> unwrapJobs(List<ForwardedJob> jobs) {
        return jobs.stream().map(job -> ((EncodedJob) job).prepared()).toList();
    }
}
