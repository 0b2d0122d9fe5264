package dev.windlass.internal.store.job;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.payload.IdempotencyDigest;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.format.FastPathRules;
import dev.windlass.internal.store.format.JobHeader;
import dev.windlass.internal.store.format.RecordEncryption;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobOptions;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.job.OnDuplicate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job that has been checked, named and encoded, and can be sent any number of times.
 *
 * @param status the job's first status, or null for a plain job, which has none
 * @param key the digest of its idempotency key
 * @param content what that key stands for, or null if a repeat of the key is a duplicate whatever it holds
 * @param equalDigests every digest that may be stored for the same content, separated by spaces; null if there is only one
 * @param format1Content is stored with the key if it differs from {@code content}, so that the format 1 release's row in an outbox
 *     is a duplicate
 * @param keyMillis how long the key lasts at least, whatever the queue's window
 * @param mark what a {@link DeduplicatingEnqueuer} has the queue remember of it
 */
public record PreparedJob(
        String queue,
        String id,
        byte[] record,
        @Nullable LuaTable status,
        @Nullable String key,
        @Nullable String content,
        @Nullable String equalDigests,
        @Nullable String format1Content,
        long keyMillis,
        @Nullable String mark) {

    public static PreparedJob of(NewJob job, PayloadCodec codec, ValueCipher cipher) {
        return of(job, codec, cipher, findFormat1Digest(job, codec).orElse(null));
    }

    public static PreparedJob of(NewJob job, PayloadCodec codec, ValueCipher cipher, @Nullable String format1Digest) {
        JobOptions options = job.options();
        byte[] payload = PayloadCodec.checkSize(
                "payload", codec.encode("payload", job.payload()).bytes());
        byte[] record = RecordEncryption.encode(JobHeader.pack(options), payload, cipher);
        String key = options.idempotencyKey();
        // A repeated event is a duplicate whatever it holds.
        String eventType = options.origin().eventType();
        List<String> digests = key != null && eventType == null
                ? listContentDigests(IdempotencyDigest.digest(payload, options), format1Digest, cipher)
                : List.of();
        String format1Content = format1Digest == null
                ? null
                : cipher.listDigestForms(format1Digest).getFirst();
        return new PreparedJob(
                job.queue(),
                Ids.next(),
                record,
                status(options, record.length),
                digestIdempotencyKey(options),
                digests.isEmpty() ? null : digests.getFirst(),
                digests.size() < 2 ? null : String.join(" ", digests),
                format1Content == null || digests.isEmpty() || format1Content.equals(digests.getFirst())
                        ? null
                        : format1Content,
                0,
                null);
    }

    /** Two types of event may share a key and a queue. */
    static @Nullable String digestIdempotencyKey(JobOptions options) {
        String key = options.idempotencyKey();
        String eventType = options.origin().eventType();
        return key == null ? null : Ids.digest(eventType == null ? key : eventType + "\n" + key);
    }

    /** The idempotency digest that the format 1 release stored for the job, if its encoding of the payload may differ. */
    public static Optional<String> findFormat1Digest(NewJob job, PayloadCodec codec) {
        return job.options().idempotencyKey() != null && codec.mayDifferInFormat1(job.payload())
                ? codec.encodeFormat1(job.payload()).map(json -> IdempotencyDigest.digest(json.bytes(), job.options()))
                : Optional.empty();
    }

    /** The digest to store comes first. Another encryption key, or the format 1 release, may have stored any of the others. */
    private static List<String> listContentDigests(String digest, @Nullable String format1Digest, ValueCipher cipher) {
        return format1Digest == null
                ? cipher.listDigestForms(digest)
                : Stream.of(digest, format1Digest)
                        .flatMap(each -> cipher.listDigestForms(each).stream())
                        .toList();
    }

    /** The same job as one delivery of something that may be sent again with other content, for at least this long. */
    public PreparedJob asDelivery(Duration remembered) {
        return new PreparedJob(queue, id, record, status, key, null, null, null, remembered.toMillis(), mark);
    }

    /** The same job, stored whatever other jobs have its keys. Its handler still gets its idempotency key. */
    public PreparedJob withoutDeduplication() {
        LuaTable statusWithoutKey = status;
        if (status != null) {
            statusWithoutKey = new LuaTable();
            statusWithoutKey.fields().putAll(status.fields());
            statusWithoutKey.fields().keySet().removeAll(List.of("unique", "replace"));
        }
        return new PreparedJob(queue, id, record, statusWithoutKey, null, null, null, null, 0, mark);
    }

    /** The same job as one that was given its id a while ago, and has been kept elsewhere since. Its times count from then. */
    public PreparedJob forwarded(String firstId, Duration age) {
        LuaTable aged = status;
        if (status != null && !status.has("runAt")) {
            aged = new LuaTable();
            aged.fields().putAll(status.fields());
            aged.fields().remove("delay");
            long left = status.number("delay") - age.toMillis();
            aged.put("delay", left > 0 ? left : null)
                    .put("expiresIn", status.has("expiresIn") ? status.number("expiresIn") + Math.min(left, 0) : null);
        }
        return new PreparedJob(
                queue, firstId, record, aged, key, content, equalDigests, format1Content, keyMillis, "f" + firstId);
    }

    private static @Nullable LuaTable status(JobOptions options, int size) {
        if (options.isEmpty() && size <= FastPathRules.MAX_RECORD_BYTES) {
            return null;
        }
        Duration delay = options.delay();
        Instant runAt = options.runAt();
        Duration expiresIn = options.expiresIn();
        Duration deadline = options.deadline();
        String group = options.group();
        String unique = options.uniqueKey();
        if (unique == null && options.onDuplicate() != null) {
            throw new InvalidInputException("onDuplicate", "needs a uniqueKey; add one, or leave this out");
        }
        LuaTable status = new LuaTable()
                .put("delay", delay == null || delay.isZero() ? null : delay.toMillis())
                .put("runAt", runAt == null ? null : runAt.toEpochMilli())
                .put("expiresIn", expiresIn == null ? null : expiresIn.toMillis())
                .put("deadline", deadline == null ? null : deadline.toMillis())
                .put("priority", options.priority() == 0 ? null : options.priority())
                .put("group", group == null ? null : groupName(group))
                .put("unique", unique == null ? null : Ids.digest(unique))
                .put("maxAttempts", options.maxAttempts())
                .flag("replace", options.onDuplicate() == OnDuplicate.REPLACE);
        return switch (FastPathRules.getPhase(status.fields().keySet(), size)) {
            case NONE -> null;
            case DUE -> status.put("size", size).put("dropStatusWhenDue", true);
            case INDEXED, CLAIM, SUCCESS -> status.put("size", size);
        };
    }

    /** What scripts call a user's group. */
    public static String groupName(String group) {
        return "g" + Ids.digest(group);
    }

    /** How many jobs of a batch this one counts for. */
    public int getCost() {
        return status == null ? 1 : ScriptExecutor.SLOW_PATH_COST;
    }

    boolean has(String statusField) {
        return status != null && status.has(statusField);
    }

    /** The job's state if it was added at this time. */
    JobState stateAt(long millis) {
        return status != null && (status.has("delay") || status.number("runAt") > millis)
                ? JobState.SCHEDULED
                : JobState.WAITING;
    }

    /** What {@code lib/enqueue_slow_path.lua} needs of the job besides its id and record. */
    public LuaTable encodeOptions() {
        return new LuaTable()
                .put("status", status())
                .put("key", key())
                .put("contentDigest", content())
                .put("equalDigests", equalDigests())
                .put("format1Digest", format1Content())
                .put("marker", mark())
                .put("minKeyMillis", keyMillis() == 0 ? null : keyMillis());
    }
}
