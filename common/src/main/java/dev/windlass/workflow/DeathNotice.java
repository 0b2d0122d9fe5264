package dev.windlass.workflow;

import java.time.Instant;

/**
 * The payload of the job that a queue's {@code onDead} queue gets for each dead job.
 *
 * @param cause what the dead-letter queue's summary counts the job under
 */
public record DeathNotice(String jobId, String queue, String reason, String cause, Instant diedAt) {}
