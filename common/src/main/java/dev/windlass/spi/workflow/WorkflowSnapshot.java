package dev.windlass.spi.workflow;

import static java.util.Objects.requireNonNull;

import dev.windlass.json.JsonText;
import dev.windlass.workflow.WorkflowInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's workflow entries, by key and in order of creation.
 *
 * @param time a time on Redis's clock such that the snapshot has every signal that was received before it
 */
public record WorkflowSnapshot(Map<String, WorkflowEntry> entries, long time) {
    public <T extends WorkflowEntry> Stream<T> streamEntries(Class<T> type) {
        return entries.values().stream().filter(type::isInstance).map(type::cast);
    }

    /** Describes the entries for a reader. {@code waitKeys} are those that the job is suspended on. */
    public WorkflowInfo toInfo(List<String> waitKeys, boolean compensated) {
        Map<Boolean, List<WorkflowEntry.Children>> byIsCompensation = streamEntries(WorkflowEntry.Children.class)
                .collect(Collectors.partitioningBy(entry -> entry.kind() == WorkflowEntry.ChildKind.COMPENSATION));
        return new WorkflowInfo(
                requireNonNull(byIsCompensation.get(false)).stream()
                        .map(WorkflowSnapshot::describeChildren)
                        .toList(),
                waitKeys.stream()
                        .flatMap(this::streamAwaitedEntries)
                        .flatMap(WorkflowSnapshot::describeWait)
                        .toList(),
                describeSignals(),
                entries.values().stream().flatMap(this::describeTimer).toList(),
                requireNonNull(byIsCompensation.get(true)).stream()
                        .map(WorkflowSnapshot::describeCompensation)
                        .toList(),
                compensated);
    }

    private static WorkflowInfo.Children describeChildren(WorkflowEntry.Children entry) {
        return new WorkflowInfo.Children(
                entry.name(),
                entry.queue(),
                entry.isBatch() ? null : entry.getChildId(0),
                entry.isStarted(),
                entry.open(),
                entry.kind() == WorkflowEntry.ChildKind.DETACHED,
                entry.progress() == WorkflowEntry.Progress.COMPLETE,
                entry.counts(),
                entry.result(),
                entry.reason());
    }

    private Stream<? extends WorkflowEntry> streamAwaitedEntries(String waitKey) {
        return waitKey.equals(WorkflowKeys.ALL_CHILDREN)
                ? streamEntries(WorkflowEntry.Children.class)
                        .filter(entry -> entry.isAttached() && entry.progress() == WorkflowEntry.Progress.STARTED)
                : Stream.ofNullable(entries.get(waitKey));
    }

    private static Stream<WorkflowInfo.Wait> describeWait(WorkflowEntry entry) {
        return Stream.ofNullable(
                switch (entry) {
                    case WorkflowEntry.Children _ ->
                        new WorkflowInfo.Wait(entry.name(), WorkflowInfo.WaitKind.CHILDREN, null);
                    case WorkflowEntry.Sleep sleep ->
                        new WorkflowInfo.Wait(entry.name(), WorkflowInfo.WaitKind.SLEEP, toInstant(sleep.deadline()));
                    case WorkflowEntry.SignalReceiver receiver ->
                        new WorkflowInfo.Wait(
                                receiver.signalName(), WorkflowInfo.WaitKind.SIGNAL, toInstant(receiver.deadline()));
                    case WorkflowEntry.StepRetry retry ->
                        new WorkflowInfo.Wait(
                                entry.name(), WorkflowInfo.WaitKind.STEP_RETRY, toInstant(retry.retryAt()));
                    case WorkflowEntry.ReceivedSignal _, WorkflowEntry.Decision _ -> null;
                });
    }

    private List<WorkflowInfo.ReceivedSignal> describeSignals() {
        Map<String, String> consumerBySignalKey = streamEntries(WorkflowEntry.SignalReceiver.class)
                .filter(receiver -> receiver.signalKey() != null)
                .collect(Collectors.toMap(receiver -> requireNonNull(receiver.signalKey()), WorkflowEntry::name));
        List<WorkflowInfo.ReceivedSignal> signals = new ArrayList<>();
        entries.forEach((key, entry) -> {
            if (entry instanceof WorkflowEntry.ReceivedSignal(String name, JsonText value, long receivedAt)) {
                signals.add(new WorkflowInfo.ReceivedSignal(
                        name, value, Instant.ofEpochMilli(receivedAt), consumerBySignalKey.get(key)));
            }
        });
        return signals;
    }

    private Stream<WorkflowInfo.Timer> describeTimer(WorkflowEntry entry) {
        return switch (entry) {
            case WorkflowEntry.Sleep(String name, long deadline) ->
                Stream.of(new WorkflowInfo.Timer(name, toInstant(deadline), null, deadline <= time));
            case WorkflowEntry.SignalReceiver receiver ->
                Stream.of(new WorkflowInfo.Timer(
                        receiver.name(),
                        toInstant(receiver.deadline()),
                        receiver.signalName(),
                        receiver.reception() == WorkflowEntry.Reception.TIMED_OUT
                                || receiver.reception() == WorkflowEntry.Reception.ABANDONED));
            default -> Stream.empty();
        };
    }

    private static WorkflowInfo.Compensation describeCompensation(WorkflowEntry.Children entry) {
        WorkflowInfo.CompensationState state = switch (entry.progress()) {
            case HELD -> WorkflowInfo.CompensationState.REGISTERED;
            case CLEARED -> WorkflowInfo.CompensationState.CLEARED;
            case STARTED, COMPLETE ->
                switch (entry.getState()) {
                    case UNFINISHED -> WorkflowInfo.CompensationState.ENQUEUED;
                    case SUCCEEDED -> WorkflowInfo.CompensationState.SUCCEEDED;
                    case DEAD -> WorkflowInfo.CompensationState.DEAD;
                    case CANCELLED -> WorkflowInfo.CompensationState.CANCELLED;
                };
        };
        return new WorkflowInfo.Compensation(
                entry.name(), requireNonNull(entry.queue()), entry.isStarted() ? entry.getChildId(0) : null, state);
    }

    private static @Nullable Instant toInstant(long deadline) {
        return deadline == WorkflowEntry.NO_DEADLINE ? null : Instant.ofEpochMilli(deadline);
    }
}
