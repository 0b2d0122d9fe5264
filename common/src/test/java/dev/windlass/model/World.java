package dev.windlass.model;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.job.Bulk;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobState;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Backoff;
import dev.windlass.spi.worker.JobId;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.MovableClock;
import dev.windlass.testing.RawQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** One seeded run: a real queue, its model, and those who act on both. */
final class World {
    final Windlass windlass;
    final ScriptExecutor redis;
    final String queue;
    final Random random;
    /** Runs differ in how many jobs have groups, and in how soon workers finish what they hold. */
    final int groupShare;

    final int finishShare;
    final Set<List<JobState>> moves = new HashSet<>();
    Model model;
    Upkeep upkeep;

    private final MovableClock clock;
    private final FaultyProxy proxy;
    private final List<String> log = new ArrayList<>();
    private Producer producer;
    private Operator operator;
    private List<ModelWorker> workers = List.of();

    World(Windlass windlass, MovableClock clock, FaultyProxy proxy, int seed) {
        this.windlass = windlass;
        this.redis = RedisClientRuntime.of(windlass.runtime()).redis();
        this.clock = clock;
        this.proxy = proxy;
        queue = "seed-" + seed + ".";
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        groupShare = oneOf(0, 40, 90);
        finishShare = oneOf(10, 50, 90);
    }

    void run(int steps) {
        try {
            startAfresh();
            for (int i = 0; i < steps; i++) {
                step(this::act);
            }
            drain();
            moves.addAll(model.moves);
        } catch (AssertionError | RuntimeException e) {
            List<String> latest = log.subList(Math.max(0, log.size() - 40), log.size());
            throw new AssertionError(queue + " " + e.getMessage() + "\nafter\n" + String.join("\n", latest), e);
        }
    }

    /** Begins with an empty queue. The workers of a deleted one come back to find that they hold nothing. */
    void startAfresh() {
        workers.forEach(ModelWorker::leaveDeletedQueue);
        model = new Model(clock);
        upkeep = new Upkeep(model);
        producer = new Producer(this);
        operator = new Operator(this);
        workers = Stream.generate(() -> new ModelWorker(this)).limit(3).toList();
        operator.configure(QueueSettings.NONE.maxAttempts(3).backoff(Backoff.of(ofSeconds(2))));
    }

    private void step(Runnable action) {
        model.step++;
        action.run();
        new Inspector(this, model).checkKeys(raw());
    }

    private void act() {
        if (chance(1)) {
            log("the next reply is lost");
            proxy.dropNextReplyTo("{" + queue + "}");
        }
        int dice = random.nextInt(200);
        if (dice < 40) {
            producer.enqueue();
        } else if (dice < 50) {
            producer.enqueueBatch();
        } else if (dice < 110) {
            oneOf(workers).work();
        } else if (dice < 135) {
            pass(chance(25) ? HandWorker.LEASE : someTime());
        } else if (dice < 145) {
            runMaintenance();
        } else if (dice < 150) {
            oneOf(workers).renew();
        } else if (dice < 156) {
            oneOf(workers).saveStep();
        } else if (dice < 158) {
            oneOf(workers).sendStaleCall();
        } else if (dice < 175) {
            operator.changeJob();
        } else if (dice < 180) {
            operator.changeMany();
        } else if (dice < 193) {
            operator.changeSetting();
        } else if (dice < 196) {
            operator.pause(!model.limits.paused && chance(30));
        } else if (dice < 199) {
            new Inspector(this, model).checkReads();
        } else if (chance(50)) {
            operator.deleteQueue();
        }
    }

    /** Runs every job to its end, and lets retention pass. */
    private void drain() {
        step(() -> operator.pause(false));
        step(() -> operator.configure(model.settings.reset("rateLimit").reset("maxRunning")));
        for (int round = 0; !model.where(job -> !job.state.finished()).isEmpty(); round++) {
            assertThat(round).as("rounds of draining").isLessThan(200);
            workers.forEach(worker -> step(worker::drain));
            pass(ofSeconds(11));
        }
        windlass.dlq().delete(JobFilter.ANY.queue(queue), Bulk.NOW);
        model.jobs.values().removeIf(job -> job.is(JobState.DEAD));
        pass(ofDays(8));
        step(this::runMaintenance);
        assertThat(raw().leftovers()).isEmpty();
    }

    private void pass(Duration time) {
        log("pass " + time);
        clock.advance(time);
    }

    private void runMaintenance() {
        log("tend");
        upkeep.run();
        // The alarm may ask for one more look than was needed.
        boolean more = windlass.queues().runMaintenance(queue);
        assertThat(more && windlass.queues().runMaintenance(queue))
                .as("more to do")
                .isFalse();
    }

    /** The keys as they are now. */
    RawQueue raw() {
        return RawQueue.read(windlass, queue);
    }

    String idOf(ModelJob job) {
        return new JobId(queue, job.id).toString();
    }

    void log(String line) {
        log.add(line);
    }

    boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    Duration someTime() {
        return ofMillis(oneOf(0, 1, 400, 1000, 3000, 6000));
    }

    @SafeVarargs
    final <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
