package dev.windlass.internal.store.workflow;

import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.format.JobHeader;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.job.JobOptions;
import dev.windlass.job.JobState;
import dev.windlass.spi.RunLogSource;
import dev.windlass.spi.worker.JobId;
import dev.windlass.spi.worker.JobRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The run log's stream in each queue's outbox. {@code lib/run_log.lua} describes its messages. */
public final class RunLogStore implements RunLogSource {
    private static final String TARGET = "~runLog";
    private static final int LARGE_BATCH_WEIGHT = 32;
    private static final Script INSPECT = QueueScripts.reading("queue/inspect_run_log");
    private static final Script ERASE_TAG = QueueScripts.writing("queue/erase_run_log_tag");

    /** A queue that has entries which no writer has acknowledged, the oldest of them from {@code since}. */
    public record Backlog(String queue, Instant since) {}

    private final ScriptExecutor redis;
    private final QueueRegistry registry;
    private final OutboxStore outbox;

    /** A deleted queue leaves the registry but keeps its entries, so the queues of the previous listing are read too. */
    private List<String> previousQueues = List.of();

    public RunLogStore(ScriptExecutor redis) {
        this.redis = redis;
        this.registry = new QueueRegistry(redis);
        this.outbox = new OutboxStore(redis);
    }

    public List<Backlog> listBacklogs(List<String> queues) {
        List<LuaTable> responses = registry.runOnEach(queues, INSPECT, new LuaTable());
        return IntStream.range(0, queues.size())
                .filter(i -> responses.get(i).has("oldestSequence"))
                .mapToObj(i -> new Backlog(
                        queues.get(i), Instant.ofEpochMilli(responses.get(i).number("oldestSequence") / 1000)))
                .sorted(Comparator.comparing(Backlog::since))
                .toList();
    }

    /** Has the writer delete the rows with the tag, for each of the queues that has ever had a run log. */
    public void eraseTag(List<String> queues, String tag) {
        List<LuaTable> responses = registry.runOnEach(queues, INSPECT, new LuaTable());
        IntStream.range(0, queues.size())
                .filter(i -> responses.get(i).is("used"))
                .forEach(i -> redis.runDurably(ERASE_TAG, queues.get(i), new LuaTable().put("tag", tag)));
    }

    @Override
    public List<String> listQueuesWithEntries() {
        List<String> registered = registry.names();
        List<String> withEntries = listBacklogs(merge(registered, previousQueues)).stream()
                .map(Backlog::queue)
                .toList();
        previousQueues = merge(registered, withEntries);
        return withEntries;
    }

    @Override
    public Optional<Batch> peek(String queue) {
        return outbox.take(queue, TARGET, 0).map(taken -> {
            List<Entry> entries = new ArrayList<>();
            for (int index = 0; index < taken.bodies().size(); index++) {
                taken.decodeMessages(index).forEach(message -> entries.add(decodeEntry(queue, message)));
            }
            return new Batch(queue, entries, taken.getLastSequence(), taken.weight() >= LARGE_BATCH_WEIGHT);
        });
    }

    @Override
    public void acknowledge(Batch batch) {
        outbox.take(batch.queue(), TARGET, batch.lastSequence());
    }

    private static List<String> merge(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    private static Entry decodeEntry(String queue, LuaTable message) {
        if (message.has("erasedTag")) {
            return new ErasedTag(message.text("erasedTag"));
        }
        LuaTable status = message.packed("status");
        JobState state = JobState.parse(status.text("state"));
        LuaTable attempt = state == JobState.SUCCEEDED ? status : decodeLastAttempt(message);
        JobRecord record = JobRecord.decode(message.bytes("record"));
        JobOptions options = record == null ? JobOptions.NONE : JobHeader.unpack(record.header());
        return new FinishedJob(
                new JobId(queue, message.text("id")).toString(),
                state,
                status.textOrNull("reason"),
                options.group(),
                options.origin().schedule(),
                options.tags(),
                (int) status.number("attempts") + (state == JobState.SUCCEEDED ? 1 : 0),
                attempt.textOrNull("worker"),
                record == null ? null : Instant.ofEpochMilli(record.createdAt()),
                attempt.time("started"),
                Instant.ofEpochMilli(status.number("ended")),
                toText(record == null ? null : record.payload()),
                toText(message.bytes("result")),
                toText(attempt.bytes("error")));
    }

    private static LuaTable decodeLastAttempt(LuaTable message) {
        try {
            return message.packed("lastAttempt");
        } catch (RuntimeException _) {
            // A corrupt attempt record must not block the queue's later entries.
            return new LuaTable();
        }
    }

    private static @Nullable String toText(byte @Nullable [] stored) {
        return stored == null ? null : ValueCipher.encodeText(stored);
    }
}
