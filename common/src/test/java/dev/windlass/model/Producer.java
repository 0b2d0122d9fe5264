package dev.windlass.model;

import static dev.windlass.job.JobState.RUNNING;
import static dev.windlass.job.JobState.SCHEDULED;
import static dev.windlass.job.JobState.WAITING;
import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.KeyReusedException;
import dev.windlass.error.QueueFullException;
import dev.windlass.error.WindlassException;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.job.OnDuplicate;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Backoff;
import dev.windlass.spi.worker.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Enqueues random jobs, and checks each answer against the model. */
final class Producer {
    private record Keyed(String id, NewJob job, long until) {}

    private final World world;
    private final Model model;
    private final Map<String, Keyed> keys = new HashMap<>();
    private int payloads;

    Producer(World world) {
        this.world = world;
        this.model = world.model;
    }

    void enqueue() {
        NewJob job = randomJob(true);
        world.log("enqueue " + job);
        world.upkeep.run();
        Class<? extends WindlassException> refusal = refusalOf(job);
        if (refusal == null) {
            accept(job, world.windlass.enqueue(job));
        } else {
            assertThatThrownBy(() -> world.windlass.enqueue(job)).isInstanceOf(refusal);
        }
    }

    /** Batches that are refused have tests of their own. */
    void enqueueBatch() {
        if (model.settings.maxWaiting().isPresent()) {
            return;
        }
        boolean plain = world.chance(30);
        List<NewJob> jobs = Stream.generate(() -> plain ? withPayload(JobOptions.NONE) : randomJob(false))
                .limit(2 + world.random.nextInt(6))
                .filter(job -> refusalOf(job) == null)
                .toList();
        world.log("enqueue " + jobs);
        List<Enqueued> answers = world.windlass.enqueueAll(jobs);
        if (!jobs.isEmpty()) {
            world.upkeep.run();
        }
        for (int i = 0; i < jobs.size(); i++) {
            accept(jobs.get(i), answers.get(i));
        }
    }

    private NewJob randomJob(boolean mayHaveKey) {
        JobOptions options = JobOptions.NONE;
        if (world.chance(25)) {
            options = world.chance(50)
                    ? options.delay(world.someTime())
                    : options.runAt(Instant.ofEpochMilli(model.now() / 5000 * 5000 + world.oneOf(0, 5000, 10_000)));
        }
        options = world.chance(world.groupShare) ? options.group(world.oneOf("a", "a", "b", "c")) : options;
        options = world.chance(world.groupShare / 2) ? options.priority(world.oneOf(-100, -1, 1, 100)) : options;
        options = world.chance(15) ? options.expiresIn(world.someTime().plusMillis(1)) : options;
        options = world.chance(15) ? options.maxAttempts(world.oneOf(1, 2)) : options;
        options =
                world.chance(15) ? options.backoff(Backoff.of(world.someTime())).timeout(ofMinutes(1)) : options;
        if (world.chance(30)) {
            options = options.uniqueKey(world.oneOf("u", "v")).onDuplicate(world.oneOf(OnDuplicate.values()));
        }
        if (mayHaveKey && world.chance(25)) {
            String key = world.oneOf("k", "l", "m");
            return keys.containsKey(key) && world.chance(60)
                    ? keys.get(key).job()
                    : withPayload(options.idempotencyKey(key));
        }
        return withPayload(options);
    }

    private NewJob withPayload(JobOptions options) {
        return new NewJob(world.queue, JsonText.parse(String.valueOf(++payloads)), options);
    }

    private Optional<Keyed> firstWithKey(NewJob job) {
        return Optional.ofNullable(keys.get(job.options().idempotencyKey()))
                .filter(first -> first.until() > model.now());
    }

    /** The job that this one would be merged into. */
    private Optional<ModelJob> twinOf(NewJob job) {
        String key = job.options().uniqueKey();
        Optional<ModelJob> holder = model.withKey(key, false);
        return job.options().onDuplicate() != OnDuplicate.REPLACE
                ? holder
                : model.withKey(key, true)
                        .or(() -> holder.filter(it -> !it.is(RUNNING) && it.attempts == 0 && !it.noted));
    }

    private @Nullable Class<? extends WindlassException> refusalOf(NewJob job) {
        if (model.settings.groupOrdered() && job.options().priority() != 0) {
            return InvalidInputException.class;
        }
        if (firstWithKey(job).isPresent()) {
            return firstWithKey(job).get().job().equals(job) ? null : KeyReusedException.class;
        }
        int held = model.in(WAITING).size() + model.in(SCHEDULED).size();
        boolean full = held >= model.settings.maxWaiting().orElse(Integer.MAX_VALUE);
        return full && twinOf(job).isEmpty() ? QueueFullException.class : null;
    }

    private void accept(NewJob job, Enqueued answer) {
        String id = JobId.parse(answer.id()).local();
        world.log("  is " + id);
        Optional<Keyed> first = firstWithKey(job);
        Optional<ModelJob> twin = twinOf(job);
        assertThat(answer.duplicate()).as("duplicate").isEqualTo(first.isPresent() || twin.isPresent());
        if (first.isPresent()) {
            assertThat(id).isEqualTo(first.get().id());
            return;
        }
        if (twin.isEmpty()) {
            ModelJob added = new ModelJob(id);
            added.behind = model.withKey(job.options().uniqueKey(), false).isPresent();
            assertThat(model.jobs.put(id, added)).isNull();
            model.enqueued++;
            fill(added, job);
        } else if (job.options().onDuplicate() == OnDuplicate.REPLACE) {
            fill(twin.get(), job);
        }
        assertThat(id).isEqualTo(twin.map(it -> it.id).orElse(id));
        assertThat(answer.state()).isEqualTo(model.jobs.get(id).state);
        if (job.options().idempotencyKey() != null) {
            long until = model.now() + model.settings.idempotencyWindow().toMillis();
            keys.put(job.options().idempotencyKey(), new Keyed(id, job, until));
        }
    }

    private void fill(ModelJob job, NewJob from) {
        JobOptions options = from.options();
        job.options = options;
        job.reservedOrder = 0;
        job.payload = from.payload().toString();
        job.due = options.runAt() != null
                ? options.runAt().toEpochMilli()
                : model.now()
                        + requireNonNullElse(options.delay(), Duration.ZERO).toMillis();
        job.expires = options.expiresIn() == null
                ? Long.MAX_VALUE
                : job.due + options.expiresIn().toMillis();
        model.whenDue(job, SCHEDULED);
    }
}
