package dev.windlass.model;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.JobState;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.Rate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The model's rules for what may start, and for what must. */
final class Limits {
    /** The store may count a start for a little longer than the window: its margins, and its grain of time. */
    private static final long SLACK_MILLIS = 850;

    private static final String QUEUE = "";

    private record Start(long at, @Nullable String group, int rates) {}

    private final Model model;
    private final List<Start> starts = new ArrayList<>();
    private final Map<String, Long> holds = new HashMap<>();
    private int rates;
    boolean paused;

    Limits(Model model) {
        this.model = model;
    }

    /** A new rate counts the starts from now on for certain, and earlier ones perhaps. */
    void rateChanged() {
        rates++;
    }

    void hold(ModelJob job, long until) {
        holds.merge(requireNonNullElse(job.options.group(), QUEUE), until, Math::max);
    }

    void started(ModelJob job) {
        starts.add(new Start(model.now(), job.options.group(), rates));
    }

    /** Checks the next job of a claim against every limit, and against the jobs that it has passed. */
    void checkStart(ModelJob job) {
        assertThat(job.is(JobState.WAITING) && job.due <= model.now() && job.expires > model.now())
                .as("%s is waiting, due and not expired", job)
                .isTrue();
        assertThat(allows(job, false)).as("the limits let %s start", job).isTrue();
        if (!job.suspect) {
            int priority = job.options.priority();
            assertThat(startable())
                    .as("of higher priority than %s", job)
                    .noneMatch(other -> other.options.priority() > priority);
            assertThat(model.where(other -> other.is(JobState.WAITING)
                            && !other.suspect
                            && other.inGroupOf(job)
                            && other.options.priority() == priority
                            && other.order < job.order))
                    .as("ahead of %s", job)
                    .isEmpty();
        }
    }

    /** The jobs that a worker with a free slot must not be denied. */
    List<ModelJob> startable() {
        return model.where(job -> job.is(JobState.WAITING) && !job.suspect && allows(job, true));
    }

    /** Whether the job may start, or if {@code surely}, whether the store can have no doubt of it. */
    boolean allows(ModelJob job, boolean surely) {
        QueueSettings settings = model.settings;
        if (paused
                || held(QUEUE)
                || model.in(JobState.RUNNING).size() >= settings.maxRunning().orElse(Integer.MAX_VALUE)
                || spent(settings.rateLimit(), start -> true, surely)) {
            return false;
        }
        String group = job.options.group();
        int places = settings.groupOrdered() ? 1 : settings.groupMaxRunning().orElse(Integer.MAX_VALUE);
        return group == null
                || (!held(group)
                        && (job.holdsPlace
                                || model.where(other -> other.holdsPlace && other.inGroupOf(job))
                                                .size()
                                        < places)
                        && !spent(settings.groupRateLimit(), start -> group.equals(start.group()), surely));
    }

    private boolean held(String name) {
        return holds.getOrDefault(name, 0L) > model.now();
    }

    private boolean spent(Optional<Rate> limit, Predicate<Start> counted, boolean perhaps) {
        return limit.filter(rate -> starts.stream()
                                .filter(counted)
                                .filter(start -> perhaps || start.rates() == rates)
                                .filter(start ->
                                        model.now() - start.at() < rate.per().toMillis() + (perhaps ? SLACK_MILLIS : 0))
                                .count()
                        >= rate.count())
                .isPresent();
    }
}
