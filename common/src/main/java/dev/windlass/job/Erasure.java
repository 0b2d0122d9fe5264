package dev.windlass.job;

import java.util.List;
import java.util.Map;

/**
 * What {@link Jobs#erase} did, or in a dry run would do.
 *
 * @param erased how many jobs were removed
 * @param queues that number by queue
 * @param states that number by the state in which each job was found
 * @param stillRunning how many of those jobs were removed although their handlers had not returned in time. Such a handler can
 *     store nothing more
 * @param failed the ids of up to 100 matching jobs that remain, because their statuses are corrupt
 */
public record Erasure(
        long erased,
        Map<String, Long> queues,
        Map<String, Long> states,
        long stillRunning,
        List<String> failed,
        boolean dryRun) {}
