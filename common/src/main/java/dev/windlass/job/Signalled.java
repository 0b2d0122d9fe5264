package dev.windlass.job;

/**
 * A signal that Redis has stored.
 *
 * @param duplicate whether the job had already received a signal with the same name and idempotency key
 */
public record Signalled(String jobId, boolean duplicate) {}
