package dev.windlass.model;

import static dev.windlass.job.JobState.CANCELLED;
import static dev.windlass.job.JobState.DEAD;
import static dev.windlass.job.JobState.SCHEDULED;
import static dev.windlass.job.JobState.SUCCEEDED;
import static dev.windlass.job.JobState.WAITING;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.JobState;
import dev.windlass.queue.QueueSettings;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One queue as plain objects: its jobs, and the moves between states that every operation is made of. */
final class Model {
    final Map<String, ModelJob> jobs = new LinkedHashMap<>();
    final Set<List<JobState>> moves = new HashSet<>();
    /** The step in which each job that has entered the history did so. */
    final List<Integer> endings = new ArrayList<>();

    final Limits limits = new Limits(this);
    QueueSettings settings = QueueSettings.NONE;
    long enqueued;
    long succeeded;
    long failedAttempts;
    long cancelled;
    long died;
    int step;

    private final Clock clock;
    private long sequence;
    private boolean tied;

    Model(Clock clock) {
        this.clock = clock;
    }

    long now() {
        return clock.millis();
    }

    List<ModelJob> where(Predicate<ModelJob> test) {
        return jobs.values().stream().filter(test).toList();
    }

    List<ModelJob> in(JobState state) {
        return where(job -> job.is(state));
    }

    Optional<ModelJob> withKey(@Nullable String key, boolean behind) {
        return where(job -> key != null
                        && key.equals(job.options.uniqueKey())
                        && !job.state.finished()
                        && job.behind == behind)
                .stream()
                .findFirst();
    }

    boolean atMostOnce(ModelJob job) {
        return requireNonNullElse(job.options.maxAttempts(), settings.maxAttempts()) == 1;
    }

    /** Makes changes whose order among themselves the store does not promise. */
    void inAnyOrder(List<ModelJob> some, Consumer<ModelJob> change) {
        sequence++;
        tied = true;
        some.forEach(change);
        tied = false;
    }

    private long next() {
        return tied ? sequence : ++sequence;
    }

    void move(ModelJob job, JobState to) {
        if (job.state != to) {
            assertThat(job.state.successors()).as("successors of %s", job).contains(to);
            moves.add(List.of(job.state, to));
            job.state = to;
        }
    }

    void makeWaiting(ModelJob job, boolean returning) {
        if (!job.hasLine()) {
            job.order = returning ? -next() : next();
        } else if (job.reservedOrder != 0) {
            job.order = job.reservedOrder;
        } else if (!returning && !job.holdsPlace) {
            job.order = next();
        }
        job.reservedOrder = 0;
        job.holdsPlace &= job.suspect;
        move(job, WAITING);
    }

    void reserveOrder(ModelJob successor) {
        if (successor.reservedOrder == 0) {
            successor.reservedOrder = next();
        }
    }

    void whenDue(ModelJob job, JobState until) {
        if (job.due <= now() && !job.behind) {
            makeWaiting(job, false);
        } else {
            job.dueOrder = next();
            if (job.due <= now()) {
                reserveOrder(job);
            }
            move(job, until);
        }
    }

    void end(ModelJob job, JobState state, @Nullable String reason) {
        move(job, state);
        release(job);
        job.reason = reason;
        job.endedAt = now();
        job.endedInStep = step;
        succeeded += state == SUCCEEDED ? 1 : 0;
        cancelled += state == CANCELLED ? 1 : 0;
        died += state == DEAD ? 1 : 0;
        if (job.inHistory()) {
            endings.add(step);
        }
    }

    /** Frees what a job held while it was unfinished. */
    void release(ModelJob job) {
        if (!job.behind) {
            withKey(job.options.uniqueKey(), true).ifPresent(successor -> {
                successor.behind = false;
                whenDue(successor, SCHEDULED);
            });
        }
        job.behind = false;
        job.holdsPlace = false;
        job.suspect = false;
        job.cancelling = false;
        job.expires = Long.MAX_VALUE;
    }
}
