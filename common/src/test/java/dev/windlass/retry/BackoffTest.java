package dev.windlass.retry;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.windlass.internal.json.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private final Random random = new Random(1);

    @Test
    void theWaitStaysBetweenZeroAndItsCapForTenThousandAttempts() {
        for (Backoff.Exponential backoff : List.of(
                Backoff.DEFAULT,
                new Backoff.Exponential(ofMillis(1), 1000, Durations.LONGEST, 1),
                new Backoff.Exponential(ofSeconds(1), 1, ofSeconds(1), 0))) {
            for (int failures = 1; failures <= 10_000; failures++) {
                assertThat(backoff.waitAfter(failures, random)).isBetween(Duration.ZERO, backoff.max());
            }
        }
    }

    @Test
    void withNoJitterTheWaitFollowsItsFormulaUpToTheCap() {
        for (int round = 0; round < 2000; round++) {
            long initial = 1L + random.nextInt(1 << random.nextInt(16));
            long max = initial + random.nextInt(1 << 24);
            double multiplier = 1 + random.nextInt(40) / 10.0;
            int failures = 1 + random.nextInt(1 << random.nextInt(12));

            Duration wait = new Backoff.Exponential(ofMillis(initial), multiplier, ofMillis(max), 0)
                    .waitAfter(failures, random);

            assertThat((double) wait.toMillis())
                    .isCloseTo(
                            Math.min((double) max, initial * Math.pow(multiplier, failures - 1)),
                            within(1 + wait.toMillis() / 10_000.0));
        }
    }

    @Test
    void aThousandFailuresAtOnceReturnSpreadOutEvenAtTheCap() {
        for (int failures : List.of(1, 100)) {
            long full = (failures == 1 ? Backoff.DEFAULT.initial() : Backoff.DEFAULT.max()).toMillis();
            Map<Long, Long> byHundredth = Stream.generate(() -> Backoff.DEFAULT.waitAfter(failures, random))
                    .limit(1000)
                    .collect(Collectors.groupingBy(wait -> (wait.toMillis() - 1) * 100 / full, Collectors.counting()));

            assertThat(byHundredth)
                    .hasSize(20)
                    .allSatisfy((hundredth, jobs) -> assertThat(jobs).isBetween(25L, 75L));
        }
    }

    @Test
    void theLastOfAListOfWaitsRepeats() {
        Backoff backoff = Backoff.of(ofSeconds(1), ofMinutes(1));

        assertThat(List.of(1, 2, 10_000))
                .map(failures -> backoff.waitAfter(failures, random))
                .containsExactly(ofSeconds(1), ofMinutes(1), ofMinutes(1));
    }
}
