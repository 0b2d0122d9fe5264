package dev.windlass.worker.internal.consume;

import dev.windlass.spi.worker.ClaimedJob;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One queue's jobs that are claimed and not yet started, in claim order. */
final class PrefetchBuffer {
    /** A prefetched job that has not started within this time is requeued. */
    private static final Duration TIMEOUT = Duration.ofMillis(50);

    private record Entry(ClaimedJob job, long claimedAtNanos) {}

    private final Deque<Entry> entries = new ArrayDeque<>();

    int size() {
        return entries.size();
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    void addJob(ClaimedJob job, long nowNanos) {
        entries.add(new Entry(job, nowNanos));
    }

    ClaimedJob removeFirst() {
        return entries.removeFirst().job();
    }

    /** The time until the first job's timeout, which is negative once that has passed. */
    Duration getRemainingTime(long nowNanos) {
        return TIMEOUT.minusNanos(nowNanos - entries.getFirst().claimedAtNanos());
    }

    /** Redis puts each requeued job at the head of its queue, so reporting the last job first preserves the order. */
    void requeueJobs(Predicate<ClaimedJob> filter, ReportBuffer reports) {
        for (Iterator<Entry> iterator = entries.descendingIterator(); iterator.hasNext(); ) {
            ClaimedJob job = iterator.next().job();
            if (filter.test(job)) {
                iterator.remove();
                reports.addRequeue(job);
            }
        }
    }

    Stream<ClaimedJob> streamJobs() {
        return entries.stream().map(Entry::job);
    }
}
