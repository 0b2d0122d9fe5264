package dev.windlass.internal.store.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.windlass.internal.json.Json;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.format.JobHeader;
import dev.windlass.internal.store.format.RecordEncryption;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobOptions;
import dev.windlass.json.JsonText;
import dev.windlass.json.ResultsField;
import dev.windlass.spi.worker.JobId;
import dev.windlass.spi.worker.JobRecord;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.workflow.DeathNotice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Completes the messages that need a new job record, which a script cannot make. Their target is a queue's name and '#'. */
final class MessageRewriter {
    private static final String SUFFIX = "#";

    private MessageRewriter() {}

    static String getTargetQueue(String target) {
        return target.endsWith(SUFFIX) ? target.substring(0, target.length() - SUFFIX.length()) : target;
    }

    static OutboxStore.Entries rewriteIfNeeded(OutboxStore.Entries entries, ScriptExecutor redis) {
        if (!entries.target().endsWith(SUFFIX)) {
            return entries;
        }
        List<byte[]> bodies = new ArrayList<>();
        for (int i = 0; i < entries.bodies().size(); i++) {
            byte[] messages = LuaTable.pack(entries.decodeMessages(i).stream()
                    .map(message -> message.text("type").equals("death")
                            ? createDeathNotice(entries.source(), message, redis.cipher())
                            : addResultToPayload(message, redis.cipher()))
                    .toList());
            byte[] body = new byte[OutboxStore.Entries.WEIGHT_BYTES + messages.length];
            System.arraycopy(messages, 0, body, OutboxStore.Entries.WEIGHT_BYTES, messages.length);
            bodies.add(body);
        }
        return new OutboxStore.Entries(
                entries.source(), entries.target(), entries.weight(), entries.sequences(), entries.parts(), bodies);
    }

    private static LuaTable createDeathNotice(String queue, LuaTable message, ValueCipher cipher) {
        var notice = new DeathNotice(
                new JobId(queue, message.text("id")).toString(),
                queue,
                message.text("reason"),
                cipher.decryptForDisplay(requireNonNull(message.bytes("cause"))),
                Instant.ofEpochMilli(message.number("time")));
        byte[] record = RecordEncryption.encode(JobHeader.pack(inheritTags(message)), Json.bytes(notice), cipher);
        return new LuaTable()
                .put("type", "enqueue")
                .put("id", createNoticeId(queue, message))
                .put("record", JobRecord.stamp(record, message.number("time")));
    }

    /** A notice quotes the job's error, so an erasure by tag must reach it. */
    private static JobOptions inheritTags(LuaTable message) {
        try {
            return JobOptions.NONE.tags(
                    JobHeader.unpack(requireNonNull(message.bytes("header"))).tags());
        } catch (RuntimeException corrupt) {
            return JobOptions.NONE;
        }
    }

    /** The same on every delivery, so that a notice which a failover repeats keeps its idempotency key. It is in no pack. */
    private static String createNoticeId(String queue, LuaTable message) {
        return Ids.digest(queue + " " + message.text("entry")).substring(1) + "a";
    }

    /** Gives a compensation the result of the child that it undoes, or the counts of the batch. */
    private static LuaTable addResultToPayload(LuaTable message, ValueCipher cipher) {
        LuaTable content = message.packed("jobs");
        JobRecord record =
                RecordEncryption.decode((byte[]) content.list("records").getFirst(), cipher);
        if (record == null) {
            // The job is dead as corrupt when a worker claims it.
            return message;
        }
        var children = (WorkflowEntry.Children)
                WorkflowCodec.decodeEntry(message.message("children").put("value", message.bytes("result")), cipher);
        JsonText result = children.isBatch()
                ? JsonText.trusted(Json.bytes(children.counts()))
                : requireNonNullElse(children.result(), JsonText.NULL);
        JsonText payload = ResultsField.inject(
                JsonText.trusted(cipher.decrypt(record.payload())),
                message.text("resultsField"),
                Map.of(children.name(), result));
        byte[] rewritten =
                JobRecord.stamp(RecordEncryption.encode(record.header(), payload.bytes(), cipher), record.createdAt());
        LuaTable options = content.has("options") ? content.messages("options").getFirst() : new LuaTable();
        LuaTable status = options.message("status").put("size", rewritten.length);
        status.fields().remove("dropStatusWhenDue");
        content.put("records", List.of(rewritten)).put("options", List.of(options.put("status", status)));
        return message.put("jobs", content.pack());
    }
}
