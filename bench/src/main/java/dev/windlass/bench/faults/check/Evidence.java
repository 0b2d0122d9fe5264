package dev.windlass.bench.faults.check;

import java.util.List;
import java.util.Set;

/**
 * All that the checker is told.
 *
 * @param dead what the dead-letter queue lists. It excuses only a job with one attempt, and only beside a fault
 * @param unfinishedFlowCount how many flows the API counts as unfinished
 * @param crashes processes that ended unasked, or did not stop cleanly when asked
 */
public record Evidence(
        List<Batch> batches,
        List<Seen> attempts,
        List<Strike> strikes,
        Set<Job> dead,
        long unfinishedFlowCount,
        List<String> crashes) {}
