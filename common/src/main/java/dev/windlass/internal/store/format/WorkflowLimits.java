package dev.windlass.internal.store.format;

import dev.windlass.workflow.Workflows;

/** The workflow limits and sizes that Java and scripts share. Scripts get them as the module {@code workflow_limits}. */
public final class WorkflowLimits {
    /** How many children's states one field of a parent holds. It is part of the stored format. */
    public static final int PAGE_SIZE = 512;

    /** The most entries of one job: its operations, its signals and the batches that callers have added to. */
    public static final int MAX_ENTRIES = 3000;

    /** The most additions that a batch holds before it starts. */
    public static final int MAX_HELD_PARTS = 20_000;

    /** The most bytes of signals and child results that one job keeps. */
    private static final int MAX_VALUE_BYTES = 16 << 20;

    private WorkflowLimits() {}

    public static String toLuaModule() {
        return """
                return {PAGE_SIZE = %s, MAX_ENTRIES = %s, MAX_HELD_PARTS = %s, MAX_VALUE_BYTES = %s,
                  MAX_BATCH_SIZE = %s, MAX_SIGNAL_BACKLOG = %s}""".formatted(
                        PAGE_SIZE,
                        MAX_ENTRIES,
                        MAX_HELD_PARTS,
                        MAX_VALUE_BYTES,
                        Workflows.MAX_BATCH_SIZE,
                        Workflows.MAX_SIGNAL_BACKLOG);
    }
}
