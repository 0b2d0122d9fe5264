package dev.windlass.internal.store.namespace;

/** How a change to queue settings or a subscription relates to the last declaration. */
public enum UpdateMode {
    /** An operator's change. It always takes effect, and leaves the declaration as it is. */
    SET,
    /** Takes effect only where it differs from the last declaration, and replaces that declaration. */
    DECLARE,
    /** Always takes effect, and replaces the last declaration. */
    APPLY
}
