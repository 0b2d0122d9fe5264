package dev.windlass.internal.store.job;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.error.MissingKeyException;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.store.format.ClaimToken;
import dev.windlass.internal.store.format.JobHeader;
import dev.windlass.internal.store.format.RecordEncryption;
import dev.windlass.job.AttemptInfo;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobOptions;
import dev.windlass.job.JobState;
import dev.windlass.job.Origin;
import dev.windlass.json.JsonText;
import dev.windlass.spi.worker.JobId;
import dev.windlass.spi.worker.JobRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A job as {@code read_jobs.lua} returns it: its status, and those of its larger parts that were asked for. */
public final class StoredJob {
    private final JobId id;
    private final LuaTable status;
    private final @Nullable JobRecord record;
    private final JobOptions options;
    private final ValueCipher cipher;

    StoredJob(JobId id, LuaTable status, ValueCipher cipher) {
        this.id = id;
        this.status = status;
        this.cipher = cipher;
        this.record = RecordEncryption.decode(status.bytes("record"), cipher);
        this.options = record == null ? JobOptions.NONE : JobHeader.unpack(record.header());
    }

    public JobId id() {
        return id;
    }

    public JobState state() {
        return JobState.parse(status.text("state"));
    }

    /** False if the record is missing or corrupt, or was not read. */
    public boolean hasRecord() {
        return record != null;
    }

    public JobOptions options() {
        return options;
    }

    public Instant createdAt() {
        return Instant.ofEpochMilli(record != null ? record.createdAt() : status.number("ended"));
    }

    public String cause() {
        return requireNonNullElse(readText(status, "cause"), "");
    }

    public @Nullable Instant finishedAt() {
        return status.time("ended");
    }

    public int bytes() {
        return (record == null ? 0 : record.payload().length) + (int) status.number("noteBytes") + length("result");
    }

    private int length(String part) {
        byte[] bytes = status.bytes(part);
        return bytes == null ? 0 : bytes.length;
    }

    private Instant dueAt() {
        long firstDue = record == null ? createdAt().toEpochMilli() : JobHeader.getFirstDueTime(record);
        // A job that was run early has no other trace of it once it has succeeded.
        long due = status.has("started")
                ? Math.min(
                        firstDue, Math.max(status.number("started"), createdAt().toEpochMilli()))
                : firstDue;
        return requireNonNullElse(status.time("due"), Instant.ofEpochMilli(due));
    }

    /** Why the job is dead or cancelled; empty otherwise. */
    public String reason() {
        return status.text("reason");
    }

    /** The job's index entry, or null if its status has none. */
    public @Nullable String entry() {
        return status.textOrNull("entry");
    }

    /** Throws {@link MissingKeyException} if this process lacks the key. */
    public JsonText payload() {
        return record == null ? JsonText.NULL : JsonText.trusted(cipher.decrypt(record.payload()));
    }

    public @Nullable String error() {
        return state() == JobState.SUCCEEDED ? null : readText(status.packed("lastAttempt"), "error");
    }

    /** The names of the notes that {@link #toInfo} needs beyond what has been read. */
    List<String> noteNames(boolean withWork) {
        List<String> names = new ArrayList<>();
        for (long n = Math.max(1, status.number("firstAttempt")); n < status.number("attempts"); n++) {
            names.add("attempt" + n);
        }
        if (withWork) {
            names.addAll(AttemptData.workNames((int) status.number("steps"), status.is("checkpoint")));
            if (status.is("log")) {
                names.add("log");
            }
        }
        return names;
    }

    JobInfo toInfo(Map<String, byte[]> notes) {
        Origin origin = options.origin();
        return new JobInfo(
                id.toString(),
                id.queue(),
                state(),
                status.has("cancelling"),
                payload(),
                json(status.bytes("result")),
                json(status.bytes("lastProgress")),
                createdAt(),
                dueAt(),
                finishedAt(),
                state() == JobState.SUCCEEDED ? null : status.time("deadlineAt"),
                status.textOrNull("reason"),
                error(),
                readText(status, "cause"),
                attempts(notes),
                options.priority(),
                options.group(),
                options.tags(),
                options.uniqueKey(),
                options.idempotencyKey(),
                origin.eventType(),
                new TreeMap<>(origin.attributes()),
                origin.schedule(),
                origin.scheduledFor(),
                origin.parentId(),
                AttemptData.decodeReadableSteps(notes, cipher),
                json(notes.get("checkpoint")),
                AttemptData.log(notes.get("log"), cipher));
    }

    private List<AttemptInfo> attempts(Map<String, byte[]> notes) {
        List<LuaTable> records = new ArrayList<>();
        notes.forEach((name, packed) -> {
            if (name.startsWith("attempt")) {
                records.add(LuaTable.unpack(packed));
            }
        });
        if (status.has("lastAttempt")) {
            records.add(status.packed("lastAttempt"));
        }
        // Past the retention limit, the oldest record says how many of the evicted ones were snoozes.
        long evictedSnoozes = records.isEmpty() ? 0 : records.getFirst().number("evictedSnoozes");
        int nextNumber = (int) (Math.max(1, status.number("firstAttempt")) - evictedSnoozes);
        List<AttemptInfo> attempts = new ArrayList<>();
        for (LuaTable attempt : records) {
            attempts.add(new AttemptInfo(
                    attempt.text("outcome").equals("snoozed") ? null : nextNumber++,
                    Instant.ofEpochMilli(attempt.number("started")),
                    attempt.time("ended"),
                    attempt.text("worker"),
                    attempt.text("outcome"),
                    readText(attempt, "error"),
                    requireNonNullElse(readText(attempt, "stackTrace"), "")));
        }
        if (state() == JobState.SUCCEEDED) {
            Instant started = Instant.ofEpochMilli(status.number("started"));
            attempts.add(
                    new AttemptInfo(nextNumber, started, finishedAt(), status.text("worker"), "succeeded", null, ""));
        } else if (status.has("token")) {
            String token = status.text("token");
            Instant claimed = Instant.ofEpochMilli(ClaimToken.getClaimTime(token));
            attempts.add(new AttemptInfo(
                    nextNumber, claimed, null, token.substring(0, token.indexOf('/')), "running", null, ""));
        }
        return attempts;
    }

    private @Nullable String readText(LuaTable table, String field) {
        byte[] stored = table.bytes(field);
        return stored == null ? null : cipher.decryptForDisplay(stored);
    }

    private @Nullable JsonText json(byte @Nullable [] bytes) {
        return bytes == null ? null : JsonText.trusted(cipher.decrypt(bytes));
    }
}
