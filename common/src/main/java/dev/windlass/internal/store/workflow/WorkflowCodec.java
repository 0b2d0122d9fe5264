package dev.windlass.internal.store.workflow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.json.JsonText;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.spi.workflow.WorkflowEntry.ChildKind;
import dev.windlass.spi.workflow.WorkflowEntry.Progress;
import dev.windlass.workflow.ChildCounts;
import dev.windlass.workflow.ChildState;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Converts workflow entries to and from their stored form. Users' values are encrypted if the client has keys. */
final class WorkflowCodec {
    private static final Map<ChildKind, String> NAME_BY_KIND = Map.of(
            ChildKind.SINGLE, "single",
            ChildKind.DETACHED, "detached",
            ChildKind.BATCH, "batch",
            ChildKind.OPEN_BATCH, "openBatch",
            ChildKind.COMPENSATION, "compensation");
    private static final Map<String, ChildKind> KIND_BY_NAME =
            NAME_BY_KIND.entrySet().stream().collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey));

    private WorkflowCodec() {}

    static String encodeKind(ChildKind kind) {
        return requireNonNull(NAME_BY_KIND.get(kind));
    }

    static LuaTable encodeEntry(WorkflowEntry.Saved entry, ValueCipher cipher) {
        LuaTable table = new LuaTable().put("name", entry.name());
        return switch (entry) {
            case WorkflowEntry.Sleep sleep -> table.put("type", "sleep").put("deadline", sleep.deadline());
            case WorkflowEntry.SignalReceiver receiver ->
                table.put("type", "signalWait")
                        .put("signalName", receiver.signalName())
                        .put("deadline", receiver.deadline())
                        .put("reception", receiver.reception().name())
                        .put("signalKey", receiver.signalKey());
            case WorkflowEntry.Decision decision ->
                table.put("type", "decision").put("choice", decision.choice());
            case WorkflowEntry.StepRetry retry ->
                table.put("type", "stepRetry")
                        .put("failureCount", retry.failureCount())
                        .put("retryAt", retry.retryAt())
                        .put("error", cipher.encrypt(retry.error().getBytes(UTF_8)));
        };
    }

    /** {@code entry} has its {@code value}, even if that is stored apart. */
    static WorkflowEntry decodeEntry(LuaTable entry, ValueCipher cipher) {
        String name = entry.text("name");
        return switch (entry.text("type")) {
            case "signal" ->
                new WorkflowEntry.ReceivedSignal(
                        name, requireNonNull(decodeValue(entry.bytes("value"), cipher)), entry.number("receivedAt"));
            case "sleep" -> new WorkflowEntry.Sleep(name, entry.number("deadline"));
            case "signalWait" ->
                new WorkflowEntry.SignalReceiver(
                        name,
                        entry.text("signalName"),
                        entry.number("deadline"),
                        WorkflowEntry.Reception.valueOf(entry.text("reception")),
                        entry.textOrNull("signalKey"));
            case "decision" -> new WorkflowEntry.Decision(name, entry.text("choice"));
            case "stepRetry" ->
                new WorkflowEntry.StepRetry(
                        name,
                        (int) entry.number("failureCount"),
                        entry.number("retryAt"),
                        cipher.decryptForDisplay(requireNonNull(entry.bytes("error"))));
            default -> decodeChildren(entry, cipher);
        };
    }

    private static WorkflowEntry.Children decodeChildren(LuaTable entry, ValueCipher cipher) {
        ChildKind kind = requireNonNull(KIND_BY_NAME.get(entry.text("kind")));
        return new WorkflowEntry.Children(
                entry.text("name"),
                kind,
                entry.text("prefix"),
                entry.textOrNull("queue"),
                decodeProgress(entry),
                entry.is("open"),
                decodeCounts(entry),
                entry.has("handledCounts") ? decodeCounts(entry.message("handledCounts")) : null,
                entry.is("cancelRequested"),
                // A compensation's value is its job.
                kind == ChildKind.COMPENSATION ? null : decodeValue(entry.bytes("value"), cipher),
                entry.textOrNull("reason"),
                entry.number("changedAt"));
    }

    private static Progress decodeProgress(LuaTable entry) {
        if (entry.is("started")) {
            return entry.is("complete") ? Progress.COMPLETE : Progress.STARTED;
        }
        return entry.is("cleared") ? Progress.CLEARED : Progress.HELD;
    }

    static @Nullable JsonText decodeValue(byte @Nullable [] stored, ValueCipher cipher) {
        return stored == null ? null : JsonText.trusted(cipher.decrypt(stored));
    }

    static LuaTable encodeCounts(ChildCounts counts) {
        return new LuaTable()
                .put("total", counts.total())
                .put("succeeded", counts.succeeded())
                .put("dead", counts.dead())
                .put("cancelled", counts.cancelled());
    }

    static ChildCounts decodeCounts(LuaTable table) {
        return new ChildCounts(
                table.number("total"), table.number("succeeded"), table.number("dead"), table.number("cancelled"));
    }

    /** Decodes a letter of a page of {@code lib/child_states.lua}. */
    static ChildState decodeState(byte letter) {
        return switch (letter) {
            case 's' -> ChildState.SUCCEEDED;
            case 'd' -> ChildState.DEAD;
            case 'c' -> ChildState.CANCELLED;
            default -> ChildState.UNFINISHED;
        };
    }
}
