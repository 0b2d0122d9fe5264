package dev.windlass.api.dashboard;

import dev.windlass.internal.json.JsonField;
import dev.windlass.job.JobState;
import dev.windlass.queue.QueueInfo;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A figure of a queue, by which the list of queues can be sorted. */
public enum QueueColumn {
    WAITING,
    RUNNING,
    SCHEDULED,
    RETRYING,
    SUSPENDED,
    DEAD,
    OLDEST_WAIT,
    WORKERS;

    /** Those that count the jobs in a state, and have its name. */
    public static List<QueueColumn> states() {
        return List.of(WAITING, RUNNING, SCHEDULED, RETRYING, SUSPENDED, DEAD);
    }

    static Optional<QueueColumn> counting(JobState state) {
        return states().stream()
                .filter(column -> column.name().equals(state.name()))
                .findFirst();
    }

    public long of(QueueInfo queue) {
        return switch (this) {
            case WAITING -> queue.counts().waiting();
            case RUNNING -> queue.counts().running();
            case SCHEDULED -> queue.counts().scheduled();
            case RETRYING -> queue.counts().retrying();
            case SUSPENDED -> queue.counts().suspended();
            case DEAD -> queue.counts().dead();
            case OLDEST_WAIT -> queue.oldestWaitingMs();
            case WORKERS -> queue.workers();
        };
    }

    public long sum(List<QueueInfo> queues) {
        return queues.stream().mapToLong(this::of).sum();
    }

    public String word() {
        return JsonField.word(this);
    }

    public String title() {
        return name().charAt(0) + word().substring(1).replace('-', ' ');
    }

    /** The list of the jobs that it counts, in one queue or in all. */
    public PageUrl getJobsUrl(@Nullable String queue) {
        PageUrl list = this == DEAD ? PageUrl.of("/dlq") : PageUrl.of("/jobs").with("state", word());
        return list.with("queue", queue);
    }

    Comparator<QueueInfo> largestFirst() {
        return Comparator.comparingLong(this::of).reversed();
    }
}
