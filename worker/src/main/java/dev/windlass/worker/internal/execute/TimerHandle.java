package dev.windlass.worker.internal.execute;

import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.spi.workflow.WorkflowKeys;
import java.util.List;

/** A timer. {@code snapshotTime} is the time as of which the attempt sees its job's workflow state. */
record TimerHandle(String key, WorkflowEntry.Sleep entry, long snapshotTime) implements WorkflowState.Handle {
    static TimerHandle start(WorkflowState state, String name, long deadline) {
        String key = WorkflowKeys.createKey("sleep", name);
        WorkflowEntry.Sleep saved = state.beginOperation(key, name, WorkflowEntry.Sleep.class);
        return new TimerHandle(
                key,
                saved != null ? saved : state.saveEntry(key, new WorkflowEntry.Sleep(name, deadline)),
                state.snapshot().time());
    }

    @Override
    public String name() {
        return entry.name();
    }

    @Override
    public long getCompletionTime() {
        return entry.deadline() <= snapshotTime ? entry.deadline() : WorkflowEntry.NO_DEADLINE;
    }

    @Override
    public List<String> getWaitKeys() {
        return List.of(key);
    }

    @Override
    public long getDeadline() {
        return entry.deadline();
    }
}
