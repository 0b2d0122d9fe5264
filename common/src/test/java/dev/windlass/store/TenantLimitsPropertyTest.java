package dev.windlass.store;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.JobState;
import dev.windlass.queue.CircuitBreaker;
import dev.windlass.queue.GroupSetting;
import dev.windlass.queue.GroupSettings;
import dev.windlass.queue.Rate;
import dev.windlass.retry.Backoff;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.ClaimedJob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random histories of failures and of changes to groups' settings and circuit breakers, while jobs run. */
class TenantLimitsPropertyTest extends QueueFixture {
    private static final List<String> GROUPS = List.of("a", "b", "c");
    private static final CircuitBreaker BREAKER =
            CircuitBreaker.DEFAULT.failures(2).probeInterval(ofSeconds(5));
    private static final List<Outcome> OUTCOMES = List.of(
            new Outcome.Succeeded(null),
            new Outcome.Failed(Failure.of("503"), null),
            new Outcome.TimedOut(ofSeconds(1)),
            new Outcome.Snoozed(ofSeconds(3), true));

    private final Map<String, GroupSettings> settingsByGroup = new HashMap<>();
    private final List<ClaimedJob> running = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void enforcesTheLimitsAndBlocksNoJobForEver(int seed) {
        Random random = new Random(seed);
        set(s -> s.maxAttempts(1000).backoff(Backoff.of(ofSeconds(20))).groupOrdered(seed % 3 == 0));
        for (int step = 0; step < 200; step++) {
            String group = GROUPS.get(random.nextInt(GROUPS.size()));
            switch (random.nextInt(10)) {
                case 0, 1 -> add(step, o -> random.nextInt(5) == 0 ? o : o.group(group));
                case 2 -> changeGroup(group, random);
                case 3 -> changeBreaker(random);
                case 4 -> pass(ofSeconds(random.nextInt(10)));
                default -> reportAndClaim(random);
            }
        }

        GROUPS.forEach(group -> windlass.groups().update(QUEUE, group, createReset()));
        worker.succeed(running);
        for (int round = 0; round < 3; round++) {
            pass(ofHours(1));
            drain(10);
        }

        assertThat(windlass.jobs().stream(IN_QUEUE)).isNotEmpty().allMatch(job -> job.state() == JobState.SUCCEEDED);
        assertThat(leftovers()).isEmpty();
        assertThat(queue().openGroupCircuits()).isZero();
    }

    private static GroupSettings createReset() {
        return GroupSettings.NONE.paused(false).reset(GroupSetting.MAX_RUNNING).reset(GroupSetting.RATE_LIMIT);
    }

    private void changeGroup(String group, Random random) {
        GroupSettings settings = switch (random.nextInt(6)) {
            case 0 -> createReset().paused(true);
            case 1 -> createReset().maxRunning(1 + random.nextInt(2));
            case 2 -> createReset().rateLimit(new Rate(3, ofMinutes(1)));
            default -> createReset();
        };
        windlass.groups().update(QUEUE, group, settings);
        settingsByGroup.put(group, settings);
    }

    private void changeBreaker(Random random) {
        set(s -> switch (random.nextInt(4)) {
            case 0 -> s.circuitBreaker(BREAKER);
            case 1 -> s.groupCircuitBreaker(BREAKER);
            case 2 -> s.reset("circuitBreaker");
            default -> s.reset("groupCircuitBreaker");
        });
    }

    private void reportAndClaim(Random random) {
        List<AttemptReport> reports = new ArrayList<>();
        for (ClaimedJob job : List.copyOf(running)) {
            if (random.nextBoolean()) {
                running.remove(job);
                reports.add(worker.report(job, OUTCOMES.get(random.nextInt(OUTCOMES.size()))));
            }
        }
        for (ClaimedJob job : worker.exchange(reports, 4).jobs()) {
            running.add(job);
            String group = job.options().group();
            GroupSettings settings = settingsByGroup.getOrDefault(group, GroupSettings.NONE);
            assertThat(settings.paused()).as("group %s is paused", group).isFalse();
            settings.maxRunning()
                    .ifPresent(limit -> assertThat(running)
                            .filteredOn(other -> group.equals(other.options().group()))
                            .hasSizeLessThanOrEqualTo(limit));
        }
    }
}
