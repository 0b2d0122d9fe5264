package dev.windlass.model;

import static dev.windlass.job.JobState.CANCELLED;
import static dev.windlass.job.JobState.DEAD;
import static dev.windlass.job.JobState.RETRYING;
import static dev.windlass.job.JobState.RUNNING;
import static dev.windlass.job.JobState.SCHEDULED;
import static dev.windlass.job.JobState.WAITING;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.error.ConflictException;
import dev.windlass.job.Bulk;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobState;
import dev.windlass.json.JsonText;
import dev.windlass.queue.History;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.Rate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Makes an operator's random changes, and checks each answer against the model. */
final class Operator {
    private final World world;
    private final Model model;
    private final Windlass windlass;

    Operator(World world) {
        this.world = world;
        this.model = world.model;
        this.windlass = world.windlass;
    }

    void changeJob() {
        List<ModelJob> jobs = model.where(job -> !job.inHistory() || world.chance(10));
        if (jobs.isEmpty()) {
            return;
        }
        ModelJob job = world.oneOf(jobs);
        String id = world.idOf(job);
        switch (job.is(DEAD) && world.chance(50) ? 2 + world.random.nextInt(2) : world.random.nextInt(5)) {
            case 0 -> expect("cancel " + id, cancel(job), () -> windlass.jobs().cancel(id));
            case 1 -> expect("run now " + id, runNow(job), () -> windlass.jobs().runNow(id));
            case 2 -> expect("replay " + id, replay(job), () -> windlass.dlq().replay(id));
            case 3 ->
                expect(
                        "replay anew " + id,
                        replayAnew(job),
                        () -> windlass.dlq().replay(id, JsonText.parse("0")));
            default -> expect("delete " + id, delete(job), () -> windlass.jobs().delete(id));
        }
    }

    private void expect(String what, boolean allowed, Runnable change) {
        world.log(what);
        if (allowed) {
            change.run();
        } else {
            assertThatThrownBy(change::run).isInstanceOf(ConflictException.class);
        }
    }

    void changeMany() {
        JobFilter queue = JobFilter.ANY.queue(world.queue);
        switch (world.random.nextInt(4)) {
            case 0 -> {
                JobState state = world.oneOf(SCHEDULED, WAITING, RUNNING, RETRYING);
                // A bulk change is a walk, which may or may not meet a successor that it has just made waiting.
                if (state != WAITING || model.where(job -> job.behind).isEmpty()) {
                    expect(state, this::cancel, () -> windlass.jobs().cancel(queue.state(state), Bulk.NOW));
                }
            }
            case 1 -> {
                JobState state = world.oneOf(SCHEDULED, RETRYING);
                expect(state, this::runNow, () -> windlass.jobs().runNow(queue.state(state), Bulk.NOW));
            }
            case 2 -> {
                // Which of two dead jobs gets their one key depends on which died first, and that may be a tie.
                List<String> keys = model.in(DEAD).stream()
                        .map(job -> job.options.uniqueKey())
                        .filter(Objects::nonNull)
                        .toList();
                if (Set.copyOf(keys).size() == keys.size()) {
                    expect(DEAD, this::replay, () -> windlass.dlq().replay(queue, Bulk.NOW));
                }
            }
            default -> expect(DEAD, this::delete, () -> windlass.dlq().delete(queue, Bulk.NOW));
        }
    }

    private void expect(JobState state, Predicate<ModelJob> change, Supplier<Bulk.Result> bulk) {
        world.log("change all that are " + state);
        List<ModelJob> matched = model.in(state);
        List<Boolean> done = new ArrayList<>();
        model.inAnyOrder(matched, job -> done.add(change.test(job)));
        int changed = Collections.frequency(done, true);
        assertThat(bulk.get()).isEqualTo(new Bulk.Result(matched.size(), changed, matched.size() - changed, false));
    }

    private boolean cancel(ModelJob job) {
        if (job.state.finished()) {
            return false;
        }
        job.cancelling = true;
        if (!job.is(RUNNING)) {
            model.end(job, CANCELLED, "cancelled");
        }
        return true;
    }

    private boolean runNow(ModelJob job) {
        if (!job.is(SCHEDULED) && !job.is(RETRYING)) {
            return job.is(WAITING);
        }
        job.due = model.now();
        if (job.behind) {
            model.reserveOrder(job);
        } else {
            job.expires = Long.MAX_VALUE;
            model.makeWaiting(job, false);
        }
        return true;
    }

    private boolean replay(ModelJob job) {
        if (!job.is(DEAD) || model.withKey(job.options.uniqueKey(), false).isPresent()) {
            return false;
        }
        job.failures = 0;
        job.losses = 0;
        job.reason = null;
        job.due = model.now();
        model.makeWaiting(job, false);
        return true;
    }

    private boolean replayAnew(ModelJob job) {
        boolean replayed = replay(job);
        if (replayed) {
            job.payload = "0";
            job.steps = 0;
        }
        return replayed;
    }

    private boolean delete(ModelJob job) {
        if (job.is(RUNNING)) {
            return false;
        }
        model.jobs.remove(job.id);
        if (!job.state.finished()) {
            model.release(job);
        }
        return true;
    }

    void changeSetting() {
        Rate rate = new Rate(world.oneOf(1, 2, 5), ofSeconds(world.oneOf(1, 10)));
        QueueSettings settings = model.settings;
        configure(
                switch (world.random.nextInt(14)) {
                    case 0 -> settings.maxRunning(world.oneOf(1, 3, 6));
                    case 1 -> settings.rateLimit(rate);
                    case 2 -> settings.groupMaxRunning(world.oneOf(1, 2));
                    case 3 -> settings.groupRateLimit(rate);
                    case 4, 5 -> settings.groupOrdered(!settings.groupOrdered());
                    case 6 -> settings.maxWaiting(world.oneOf(3, 15));
                    case 7 -> settings.maxAttempts(world.oneOf(1, 2, 4));
                    case 8 -> settings.idempotencyWindow(ofSeconds(world.oneOf(2, 30)));
                    case 9 ->
                        settings.history(new History(ofSeconds(world.oneOf(5, 600)), world.oneOf(0, 3, 100), 1 << 20));
                    default ->
                        settings.reset(world.oneOf(
                                "maxRunning", "rateLimit", "groupMaxRunning", "groupRateLimit", "maxWaiting"));
                });
    }

    void configure(QueueSettings settings) {
        world.log("set " + settings);
        if (!settings.rateLimit().equals(model.settings.rateLimit())
                || !settings.groupRateLimit().equals(model.settings.groupRateLimit())) {
            model.limits.rateChanged();
        }
        model.settings = settings;
        assertThat(windlass.queues().update(world.queue, settings).settings().all())
                .isEqualTo(settings.all());
    }

    void pause(boolean paused) {
        world.log(paused ? "pause" : "resume");
        model.limits.paused = paused;
        QueueInfo queue = paused
                ? windlass.queues().pause(world.queue)
                : windlass.queues().resume(world.queue);
        assertThat(queue.paused()).isEqualTo(paused);
    }

    void deleteQueue() {
        boolean force = world.chance(50);
        boolean allowed = force || model.where(job -> !job.inHistory()).isEmpty();
        expect("delete the queue", allowed, () -> windlass.queues().delete(world.queue, force));
        if (allowed) {
            world.startAfresh();
        }
    }
}
