package dev.windlass.internal.store.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.windlass.error.MissingKeyException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.JobInfo;
import dev.windlass.json.JsonText;
import dev.windlass.spi.worker.JobId;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored forms of a job's steps and log, and reading notes of any kind. */
public final class AttemptData {
    private static final Script READ = QueueScripts.reading("job/read_attempt_data");

    private AttemptData() {}

    /** Reads notes by name, in order and in as many calls as their size takes. Those that are not there are left out. */
    public static CompletableFuture<Map<String, byte[]>> read(ScriptExecutor redis, JobId job, List<String> names) {
        return read(redis, job, names, new LinkedHashMap<>());
    }

    private static CompletableFuture<Map<String, byte[]>> read(
            ScriptExecutor redis, JobId job, List<String> names, Map<String, byte[]> into) {
        if (names.isEmpty()) {
            return CompletableFuture.completedFuture(into);
        }
        return redis.send(
                        READ, job.queue(), new LuaTable().put("id", job.local()).put("names", names))
                .thenCompose(reply -> {
                    List<?> values = reply.list("values");
                    for (int i = 0; i < values.size(); i++) {
                        if (values.get(i) instanceof byte[] value) {
                            into.put(names.get(i), value);
                        }
                    }
                    return read(redis, job, names.subList(values.size(), names.size()), into);
                });
    }

    /** The notes that a later attempt resumes from. */
    public static List<String> workNames(int steps, boolean checkpoint) {
        return Stream.concat(
                        IntStream.rangeClosed(1, steps).mapToObj(n -> "step" + n),
                        checkpoint ? Stream.of("checkpoint") : Stream.empty())
                .toList();
    }

    public static byte[] step(String name, JsonText value, ValueCipher cipher) {
        return cipher.encrypt(
                new LuaTable().put("name", name).put("value", value.bytes()).pack());
    }

    public static Map<String, JsonText> steps(Map<String, byte[]> notes, ValueCipher cipher) {
        Map<String, JsonText> steps = new LinkedHashMap<>();
        notes.forEach((note, packed) -> {
            if (note.startsWith("step")) {
                LuaTable step = LuaTable.unpack(cipher.decrypt(packed));
                steps.put(step.text("name"), JsonText.trusted(requireNonNull(step.bytes("value"))));
            }
        });
        return steps;
    }

    /** As {@link #steps}, but omits corrupt steps, so that an operator can still list and inspect the job. */
    static Map<String, JsonText> decodeReadableSteps(Map<String, byte[]> fields, ValueCipher cipher) {
        Map<String, JsonText> steps = new LinkedHashMap<>();
        fields.forEach((name, packed) -> {
            try {
                steps.putAll(steps(Map.of(name, packed), cipher));
            } catch (MissingKeyException e) {
                throw e;
            } catch (RuntimeException _) {
                // A worker that claims the job reports it as corrupt.
            }
        });
        return steps;
    }

    /** A line is the time, a space, and the message as a JSON string or its encrypted text, neither of which has a line break. */
    public static String logLine(long millis, String message, ValueCipher cipher) {
        return millis + " " + cipher.encryptText(Json.text(Strings.shorten(message, 2000))) + "\n";
    }

    static List<JobInfo.LogLine> log(byte @Nullable [] stored, ValueCipher cipher) {
        return (stored == null ? "" : new String(stored, UTF_8))
                .lines()
                .map(line -> line.split(" ", 2))
                .map(parts -> new JobInfo.LogLine(
                        Instant.ofEpochMilli(Long.parseLong(parts[0])),
                        Json.tree(cipher.decryptText(parts[1])).asString()))
                .toList();
    }
}
