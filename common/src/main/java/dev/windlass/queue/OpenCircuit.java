package dev.windlass.queue;

import java.time.Instant;

/**
 * A circuit that a {@link CircuitBreaker} has opened.
 *
 * @param nextProbeAt the earliest time at which the next probe starts
 * @param lastFailedJob the id of the job that failed last, whose error shows the cause
 */
public record OpenCircuit(Instant openedAt, Instant nextProbeAt, String lastFailedJob) {}
