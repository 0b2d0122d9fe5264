package dev.windlass.schedule;

/**
 * What one should ask of a schedule before going live, answered in sentences for this schedule and its queue.
 *
 * @param when when it fires, as a phrase such as "At 03:00, Monday to Friday (Europe/Istanbul)"
 */
public record Explanation(String when, String clockChanges, String ifSlow, String ifFails, String ifMissed) {}
