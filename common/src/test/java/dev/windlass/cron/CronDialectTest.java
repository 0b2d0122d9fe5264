package dev.windlass.cron;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronDialectTest {
    @ParameterizedTest
    @CsvSource({
        "0 20 0/1 * * ?, 0 20 * * * ?",
        "0 20 0-23 * * ?, 0 20 * * * ?",
        "0 20 0/2 * * ?, 0 20 */2 * * ?",
        "0 0/15 1-3 * * ?, 0 */15 1-3 * * ?"
    })
    void equivalentStepsGiveTheSameTicksAcrossClockChanges(String expression, String equivalent) {
        for (String start : List.of("2027-03-27T22:00:00Z", "2027-10-30T22:00:00Z")) {
            assertThat(listTicks(expression, start)).isEqualTo(listTicks(equivalent, start));
        }
    }

    private static List<Instant> listTicks(String expression, String start) {
        Cron cron = Cron.of(expression, Cron.zone("Europe/Berlin"));
        return Stream.iterate(
                        Instant.parse(start),
                        time -> cron.next(time).orElseThrow().toInstant())
                .limit(20)
                .toList();
    }
}
