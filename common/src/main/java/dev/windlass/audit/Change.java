package dev.windlass.audit;

import java.time.Instant;

/**
 * One change that an operator or a program made.
 *
 * @param actor who made it and through what, as given to {@code Windlass.as}
 * @param action what was done, such as {@code queue.pause}
 * @param target the queue, job, schedule or filter that it was done to
 */
public record Change(Instant at, String actor, String action, String target, String detail) {}
