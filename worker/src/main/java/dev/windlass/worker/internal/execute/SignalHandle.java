package dev.windlass.worker.internal.execute;

import static java.util.Objects.requireNonNull;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.text.Strings;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.spi.workflow.WorkflowEntry.ReceivedSignal;
import dev.windlass.spi.workflow.WorkflowEntry.Reception;
import dev.windlass.spi.workflow.WorkflowEntry.SignalReceiver;
import dev.windlass.spi.workflow.WorkflowKeys;
import dev.windlass.worker.handler.SignalWait;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A wait for a signal. It consumes the oldest unconsumed signal that arrived before its deadline. */
final class SignalHandle<T> implements SignalWait<T>, WorkflowState.Handle {
    private final WorkflowState state;
    private final PayloadCodec codec;
    private final String key;
    private final Class<T> type;
    private final Set<String> skippedKeys = new HashSet<>();
    private SignalReceiver entry;

    SignalHandle(
            WorkflowState state, PayloadCodec codec, String name, String signalName, Class<T> type, long deadline) {
        this.state = state;
        this.codec = codec;
        this.type = type;
        key = WorkflowKeys.createKey("signalWait", name);
        SignalReceiver saved = state.beginOperation(key, name, SignalReceiver.class);
        entry = saved != null && saved.reception() != Reception.ABANDONED
                ? saved
                : state.saveEntry(key, new SignalReceiver(name, signalName, deadline, Reception.WAITING, null));
    }

    @Override
    public String name() {
        return entry.name();
    }

    @Override
    public long getCompletionTime() {
        String signalKey = findSignalKey();
        if (signalKey != null) {
            return getSignal(signalKey).receivedAt();
        }
        boolean timedOut = entry.reception() == Reception.TIMED_OUT
                || entry.deadline() <= state.snapshot().time();
        return timedOut ? entry.deadline() : WorkflowEntry.NO_DEADLINE;
    }

    @Override
    public List<String> getWaitKeys() {
        return List.of(key, WorkflowKeys.createSignalWaitKey(entry.signalName()));
    }

    @Override
    public long getDeadline() {
        return entry.deadline();
    }

    @Override
    public Optional<T> join() {
        state.awaitAny(List.of(this));
        String signalKey = findSignalKey();
        if (entry.reception() == Reception.WAITING) {
            Reception reception = signalKey == null ? Reception.TIMED_OUT : Reception.RECEIVED;
            entry = state.saveEntry(key, entry.withReception(reception, signalKey));
        }
        if (signalKey == null) {
            state.addRevert(() -> state.saveEntry(key, entry.withReception(Reception.ABANDONED, null)));
            return Optional.empty();
        }
        return Optional.of(state.attempt().giveUpIfInvalid(() -> decodeValue(signalKey)));
    }

    private @Nullable String findSignalKey() {
        if (entry.reception() != Reception.WAITING) {
            return entry.signalKey();
        }
        Set<String> consumedKeys = state.snapshot()
                .streamEntries(SignalReceiver.class)
                .flatMap(receiver -> Stream.ofNullable(receiver.signalKey()))
                .collect(Collectors.toSet());
        return state.snapshot().entries().entrySet().stream()
                .filter(candidate -> candidate.getValue() instanceof ReceivedSignal signal
                        && signal.name().equals(entry.signalName())
                        && signal.receivedAt() < entry.deadline())
                .map(Map.Entry::getKey)
                .filter(signalKey -> !consumedKeys.contains(signalKey) && isReadable(signalKey))
                .findFirst()
                .orElse(null);
    }

    /** A sender's malformed value must not kill the job, which would also trigger its compensations. */
    private boolean isReadable(String signalKey) {
        try {
            decodeValue(signalKey);
            return true;
        } catch (InvalidInputException e) {
            if (skippedKeys.add(signalKey)) {
                state.attempt().log("Skipped signal " + Strings.quote(entry.signalName()) + ": " + e.getMessage());
            }
            return false;
        }
    }

    private T decodeValue(String signalKey) {
        T value = codec.decode("signal", getSignal(signalKey).value(), type);
        if (value == null) {
            throw new InvalidInputException("signal", "expected a " + type.getSimpleName() + ", got null");
        }
        return value;
    }

    private ReceivedSignal getSignal(String signalKey) {
        return requireNonNull(state.findEntry(signalKey, ReceivedSignal.class));
    }
}
