package dev.windlass.internal.json;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.InvalidInputException;
import dev.windlass.queue.Rate;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    private final Random random = new Random(1);

    private Duration someDuration() {
        return ofMillis(1 + (random.nextLong(Durations.LONGEST.toMillis()) >> random.nextInt(42)));
    }

    @Test
    void aDurationIsReadBackInEitherFormAndLetterCase() {
        for (int round = 0; round < 2000; round++) {
            Duration duration = someDuration();
            for (String text : List.of(Durations.format(duration), duration.toString())) {
                assertThat(Durations.parse("delay", text.toUpperCase(Locale.ROOT)))
                        .isEqualTo(duration);
                assertThat(Durations.parse("delay", " " + text.toLowerCase(Locale.ROOT) + "\r"))
                        .isEqualTo(duration);
            }
        }
    }

    @Test
    void aRateIsReadBack() {
        for (int round = 0; round < 2000; round++) {
            Rate rate = new Rate(1 + (random.nextInt(Integer.MAX_VALUE) >> random.nextInt(31)), someDuration());
            assertThat(Rate.parse("rate", rate.toString())).isEqualTo(rate);
        }
        assertThat(Rate.parse("rate", " 100 / M ")).isEqualTo(new Rate(100, ofMinutes(1)));
    }

    @Test
    void fractionsOfAMillisecondAreRoundedUp() {
        assertThat(Durations.parse("delay", "1.0001s")).isEqualTo(ofMillis(1001));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "10",
                "-1s",
                "-PT1S",
                "1w",
                "s",
                "1h30",
                "36501d",
                "999999999999999999d",
                "P99999999999999999D"
            })
    void aBadDurationIsRefused(String text) {
        assertThatThrownBy(() -> Durations.parse("delay", text)).hasMessageStartingWith("delay: expected a duration");
    }

    @ParameterizedTest
    @ValueSource(strings = {"100", "0/1s", "5/0s", "5/10", "-5/1s", "2147483648/1s", "99999999999999999999/1s"})
    void aBadRateIsRefused(String text) {
        assertThatThrownBy(() -> Rate.parse("rate", text)).hasMessageStartingWith("rate: expected");
    }

    @Test
    void anyTextIsReadOrRefusedByName() {
        String letters = "0199.,-+ /dhmsPT";
        for (int round = 0; round < 10_000; round++) {
            String text = random.ints(random.nextInt(8), 0, letters.length())
                    .mapToObj(i -> letters.substring(i, i + 1))
                    .collect(Collectors.joining());
            try {
                assertThat(Durations.parse("delay", text)).isBetween(Duration.ZERO, Durations.LONGEST);
            } catch (InvalidInputException e) {
                assertThat(e.field()).isEqualTo("delay");
            }
        }
    }
}
