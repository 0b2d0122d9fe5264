package dev.windlass.spi.scheduler;

/**
 * How far a schedule's successes have been reported.
 *
 * @param createdRevision distinguishes the schedule from an earlier one with the same id
 * @param pingDue whether there is an unreported success, and no later run has failed
 */
public record PingCursor(String scheduleId, long createdRevision, long successCount, boolean pingDue) {}
